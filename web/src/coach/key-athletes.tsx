import { Button, NativeSelect } from "@mantine/core";
import { type ReactNode, useState } from "react";
import { useTranslation } from "react-i18next";
import { api, type ItemOf } from "../api/api.ts";
import { useAll, useApi } from "../api/queries.ts";
import { isSameName, type KeyAccount, KeyField, type Offer } from "../athlete/sync/key-field.tsx";
import { BROWSER_ZONE } from "../format/time-zones.ts";
import { preferences } from "../preferences.ts";
import { Dialog } from "../ui/dialog.tsx";
import { explain } from "../ui/explain.ts";
import { Form, useForm } from "../ui/form.tsx";
import { Panel } from "../ui/layout.tsx";
import { Loaded, Notice } from "../ui/states.tsx";
import { toast } from "../ui/toast.tsx";

const SKIP = "";
const NEW = "new";

interface Step {
  offer: Offer;
  onClose(): void;
}

/** For each provider at which a coach's key reaches the athletes they coach. */
export function KeyAthletes(): ReactNode {
  const { t } = useTranslation(["coach", "athlete"]);
  const offers = useApi("GET /v1/providers").data?.items.filter(({ connectsBy }) => connectsBy.includes("key")) ?? [];
  const [open, setOpen] = useState<Offer>();
  const close = (): void => setOpen(undefined);
  return offers.map((offer) => (
    <Panel
      key={offer.name}
      title={t("byKey.title", { provider: offer.label })}
      actions={<Button onClick={() => setOpen(offer)}>{t("byKey.open")}</Button>}
    >
      <p>{t("byKey.note")}</p>
      {open?.name === offer.name && (
        <Dialog title={offer.label} onClose={close}>
          <FindAthletes offer={offer} onClose={close} />
        </Dialog>
      )}
    </Panel>
  ));
}

function FindAthletes({ offer, onClose }: Step): ReactNode {
  const { t } = useTranslation("coach");
  const profiles = useAll("GET /v1/athletes");
  const [coached, setCoached] = useState<KeyAccount[]>();
  const form = useForm(
    { apiKey: "" },
    (body) => api.call("POST /v1/providers/{provider}/accounts", { params: { provider: offer.name }, body }),
    ({ items }) => setCoached(items.filter(({ own }) => !own)),
  );
  if (coached?.length) {
    const step = { offer, onClose, apiKey: form.values.apiKey, accounts: coached };
    return <Loaded query={profiles}>{(items) => <MatchAthletes {...step} profiles={items} />}</Loaded>;
  }
  return (
    <Form form={form} submit={t("byKey.find")} onCancel={onClose}>
      <KeyField offer={offer} form={form} />
      {coached && <Notice>{t("byKey.none", { provider: offer.label })}</Notice>}
    </Form>
  );
}

interface Matching extends Step {
  apiKey: string;
  accounts: KeyAccount[];
  profiles: ItemOf<"GET /v1/athletes">[];
}

/** Each athlete is connected by a request of their own, so one refusal costs the others nothing. */
function MatchAthletes({ offer, apiKey, accounts, profiles, onClose }: Matching): ReactNode {
  const { t } = useTranslation("coach");
  const [outcomes, setOutcomes] = useState<Record<string, Error | "connected">>({});
  function likelyProfile({ name, connected, athleteId }: KeyAccount): string {
    if (connected) return athleteId ?? SKIP;
    const namesakes = profiles.filter((profile) => isSameName(name, profile.name));
    return namesakes.length > 1 ? SKIP : (namesakes[0]?.id ?? NEW);
  }

  async function connect({ providerUserId, name }: KeyAccount, choice: string): Promise<"connected"> {
    const profile = { name: name ?? providerUserId, timeZone: BROWSER_ZONE, language: preferences().language };
    const id = choice === NEW ? (await api.call("POST /v1/athletes", { body: profile })).id : choice;
    // Another try must not make the profile again.
    form.set({ [providerUserId]: id });
    const body = { provider: offer.name, apiKey, providerUserId };
    await api.call("POST /v1/athletes/{id}/connections", { params: { id }, body });
    return "connected";
  }

  async function connectAll(choices: Record<string, string>): Promise<typeof outcomes> {
    const results: typeof outcomes = {};
    for (const account of accounts) {
      const { providerUserId: id } = account;
      if (!choices[id]) continue;
      results[id] =
        outcomes[id] === "connected" ? "connected" : await connect(account, choices[id]).catch((error: Error) => error);
    }
    return results;
  }

  function finish(results: typeof outcomes): void {
    const all = Object.values(results);
    if (all.some((result) => result !== "connected")) return void setOutcomes(results);
    if (all.length > 0) toast(t("byKey.done", { count: all.length }));
    onClose();
  }

  const likely = Object.fromEntries(accounts.map((account) => [account.providerUserId, likelyProfile(account)]));
  const form = useForm(likely, connectAll, finish);
  const choices = [
    { value: SKIP, label: t("byKey.skip") },
    { value: NEW, label: t("byKey.newProfile") },
    ...profiles.map(({ id, name }) => ({ value: id, label: name })),
  ];
  return (
    <Form form={form} submit={t("byKey.submit")} onCancel={onClose}>
      <p>{t("byKey.lead")}</p>
      {accounts.map(({ providerUserId: id, name, connected, athleteId }) => {
        const outcome = outcomes[id];
        const isSettled = connected || outcome === "connected";
        return (
          <NativeSelect
            key={id}
            label={name ?? id}
            description={isSettled && t(connected && !athleteId ? "byKey.elsewhere" : "byKey.connected")}
            data={choices}
            disabled={isSettled}
            {...form.field(id)}
            error={outcome instanceof Error && explain(outcome)}
          />
        );
      })}
    </Form>
  );
}
