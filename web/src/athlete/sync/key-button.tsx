import { Button, NativeSelect } from "@mantine/core";
import { type ReactNode, useState } from "react";
import { useTranslation } from "react-i18next";
import { api } from "../../api/api.ts";
import { useAll, useApi } from "../../api/queries.ts";
import { useMe } from "../../api/session.ts";
import { Dialog } from "../../ui/dialog.tsx";
import { Form, useForm } from "../../ui/form.tsx";
import { Notice } from "../../ui/states.tsx";
import { toast } from "../../ui/toast.tsx";
import { useAthlete } from "../athlete-page.tsx";
import { isSameName, type KeyAccount, KeyField, type Offer } from "./key-field.tsx";

/** The key in the settings is its holder's alone, so it is offered only to an admin, for their own profile. */
export function useIsOperator(): boolean {
  const { own } = useAthlete();
  return useMe().roles.includes("admin") && own;
}

interface KeyButtonProps {
  offer: Offer;
  variant?: string;
  children: string;
}

export function KeyButton({ offer, variant, children }: KeyButtonProps): ReactNode {
  const { t } = useTranslation("athlete");
  const [open, setOpen] = useState(false);
  const close = (): void => setOpen(false);
  return (
    <>
      <Button variant={variant} onClick={() => setOpen(true)}>
        {children}
      </Button>
      {open && (
        <Dialog title={t("watch.connect", { provider: offer.label })} onClose={close}>
          <KeyForm offer={offer} onClose={close} />
        </Dialog>
      )}
    </>
  );
}

/** A key that reaches several accounts, as a coach's does, gets a second step to choose one. */
function KeyForm({ offer, onClose }: { offer: Offer; onClose(): void }): ReactNode {
  const { t } = useTranslation("athlete");
  const { params, name, own } = useAthlete();
  const { name: provider, label } = offer;
  const held = useAll("GET /v1/athletes/{id}/connections", { params }).data ?? [];
  const several = useApi("GET /v1/providers").data?.severalSources;
  const replaced = several || held.some((one) => one.provider === provider) ? [] : held;
  const needsKey = offer.connectsBy.includes("key");
  const [reached, setReached] = useState<{ apiKey: string; accounts: KeyAccount[] }>();
  const [chosen, setChosen] = useState("");

  async function connect({ apiKey }: { apiKey: string }): Promise<boolean> {
    if (needsKey && reached?.apiKey !== apiKey) {
      const { items } = await api.call("POST /v1/providers/{provider}/accounts", {
        params: { provider },
        body: { apiKey },
      });
      const likely =
        items.find(({ athleteId }) => athleteId === params.id) ??
        items.find((one) => (own ? one.own : isSameName(one.name, name)));
      setReached({ apiKey, accounts: items });
      setChosen(likely?.providerUserId ?? "");
      if (items.length > 1) return false;
    }
    const providerUserId = (reached?.apiKey === apiKey && chosen) || undefined;
    const replacing = replaced.map(({ id }) => id);
    const body = { provider, apiKey: needsKey ? apiKey : undefined, providerUserId, replacing };
    await api.call("POST /v1/athletes/{id}/connections", { params, body });
    toast(t("key.connected", { provider: label }));
    return true;
  }
  const form = useForm({ apiKey: "" }, connect, (connected) => connected && onClose());
  const accounts = reached?.apiKey === form.values.apiKey ? reached.accounts : [];

  return (
    <Form form={form} submit={t("key.submit")} onCancel={onClose}>
      {needsKey ? <KeyField offer={offer} form={form} /> : <p>{t("key.operator", { provider: label })}</p>}
      {accounts.length > 1 && (
        <NativeSelect
          label={t("key.account")}
          required
          value={chosen}
          onChange={(event) => setChosen(event.currentTarget.value)}
          data={[
            "",
            ...accounts.map(({ providerUserId: value, name, own, connected, athleteId }) => ({
              value,
              label: own ? t("key.owner", { name: name ?? value }) : (name ?? value),
              disabled: connected && athleteId !== params.id,
            })),
          ]}
        />
      )}
      {replaced.map(({ id, providerLabel, erasesOnDisconnect }) => (
        <Notice key={id} tone="warn">
          {t(erasesOnDisconnect ? "watch.erases" : "watch.changeNote", { provider: providerLabel })}
        </Notice>
      ))}
    </Form>
  );
}
