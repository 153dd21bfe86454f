import { Stack, Switch } from "@mantine/core";
import type { ReactNode } from "react";
import { useTranslation } from "react-i18next";
import { api } from "../../api/api.ts";
import { useAction } from "../../api/queries.ts";
import { Note } from "../../ui/layout.tsx";
import { Notice } from "../../ui/states.tsx";
import { toastError } from "../../ui/toast.tsx";
import { useAthlete, useInCharge } from "../athlete-page.tsx";
import { ConnectButton } from "./connect-button.tsx";
import type { Connection } from "./health-sentence.ts";

/** The athlete's consent to having plans put on their watch. */
export function SendingSwitch({ connection }: { connection: Connection }): ReactNode {
  const { t } = useTranslation("sending");
  const { params, own } = useAthlete();
  const inCharge = useInCharge();
  const { id, sending, capabilities, providerLabel: provider } = connection;

  async function turn(on: boolean): Promise<void> {
    await api.call("PUT /v1/connections/{id}/sending", { params: { id }, body: { on } });
    if (!on || !own || !sending?.asksAgain) return;
    const body = { provider: connection.provider, returnUrl: "/connections" };
    location.assign((await api.call("POST /v1/athletes/{id}/connect-links", { params, body })).url);
  }
  const change = useAction(turn, { onError: toastError });

  if (!sending) return <Note>{t("consent.none", { provider })}</Note>;
  const isMissing = capabilities.some(({ name, reason }) => name === "plans" && reason === "permissionMissing");
  return (
    <Stack gap="xs" align="flex-start">
      <Switch
        label={t("consent.label", { provider })}
        description={inCharge ? t(sending.on ? "consent.on" : "consent.off", { provider }) : t("consent.theirs")}
        checked={sending.on}
        disabled={!inCharge || change.isPending}
        onChange={(event) => change.mutate(event.currentTarget.checked)}
      />
      {isMissing && (
        <Notice tone="warn">
          {t("consent.missing", { provider })} {inCharge && t("consent.missingAnyway", { provider })}
        </Notice>
      )}
      {isMissing && inCharge && (
        <ConnectButton provider={connection.provider}>{t("consent.allow", { provider })}</ConnectButton>
      )}
    </Stack>
  );
}
