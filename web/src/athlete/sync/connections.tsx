import { Link, useSearch } from "@tanstack/react-router";
import type { ReactNode } from "react";
import { useTranslation } from "react-i18next";
import { useAll, useApi } from "../../api/queries.ts";
import { Note, Panel, Row, Rows } from "../../ui/layout.tsx";
import { Loaded, Notice } from "../../ui/states.tsx";
import { AthletePage, aboutAthlete, useAthlete, useInCharge } from "../athlete-page.tsx";
import { ConnectButton } from "./connect-button.tsx";
import { ConnectionPanel } from "./connection-panel.tsx";
import { FormerSources } from "./former-sources.tsx";
import type { Connection } from "./health-sentence.ts";
import { KeyButton, useIsOperator } from "./key-button.tsx";
import { MissingDays } from "./unknown-days.tsx";

const REASONS = [
  "expired",
  "denied",
  "permissionMissing",
  "providerError",
  "accountTaken",
  "sourceTaken",
  "stillErasing",
] as const;

export default aboutAthlete(function Connections(): ReactNode {
  const { t } = useTranslation("athlete");
  const { params, pathTo, unknown } = useAthlete();
  const wasRemoved = unknown.some(({ reason, to }) => reason === "revoked" && to === null);
  const inCharge = useInCharge();
  const connections = useAll("GET /v1/athletes/{id}/connections", { params }, { everyMs: 5000 });
  // The consent page sends the browser back with its outcome.
  const { status, reason, connectionId }: Record<string, unknown> = useSearch({ strict: false });
  const made = connections.data?.find(({ id }) => id === connectionId);
  return (
    <AthletePage title={t("tab.connections")} lead={t("watch.lead")} width="narrow">
      {made && (
        <Notice tone="good">
          {t("watch.connected", { provider: made.providerLabel })}{" "}
          <Link to={pathTo("settings")}>{t("watch.getNotified")}</Link>
        </Notice>
      )}
      {status === "failed" && (
        <Notice tone="bad">{t(`watch.failure.${REASONS.find((each) => each === reason) ?? "providerError"}`)}</Notice>
      )}
      <MissingDays />
      <Loaded query={connections}>
        {(items) => (
          <>
            {items.map((connection) => (
              <ConnectionPanel key={connection.id} connection={connection} manage />
            ))}
            {inCharge ? (
              <Providers held={items} />
            ) : (
              <Notice>{t(items.length || wasRemoved ? "watch.onlyAthlete" : "watch.noneForCoach")}</Notice>
            )}
          </>
        )}
      </Loaded>
      {inCharge && <FormerSources />}
      <Note>
        {t("watch.files")} <Link to={pathTo("import")}>{t("import.title")}</Link>
      </Note>
    </AthletePage>
  );
});

function Providers({ held }: { held: Connection[] }): ReactNode {
  const { t } = useTranslation("athlete");
  const providers = useApi("GET /v1/providers");
  const isOperator = useIsOperator();
  return (
    <Loaded query={providers}>
      {({ items, severalSources }) => {
        const others = items.filter(
          ({ name, connectsBy }) =>
            !held.some(({ provider }) => provider === name) && (isOperator || !connectsBy.includes("operatorKey")),
        );
        if (others.length === 0) return held.length === 0 && <Notice>{t("watch.noProviders")}</Notice>;
        const replaced = severalSources ? undefined : held[0];
        return (
          <Panel
            title={t(replaced ? "watch.changeTitle" : "watch.connectTitle")}
            note={
              replaced && !replaced.erasesOnDisconnect && t("watch.changeNote", { provider: replaced.providerLabel })
            }
          >
            {replaced?.erasesOnDisconnect && (
              <Notice tone="warn">{t("watch.erases", { provider: replaced.providerLabel })}</Notice>
            )}
            <Rows>
              {others.map((offer) => (
                <Row
                  key={offer.name}
                  title={offer.label}
                  actions={
                    <>
                      {offer.connectsBy.length > 1 && (
                        <KeyButton offer={offer} variant="subtle">
                          {t("key.instead")}
                        </KeyButton>
                      )}
                      <ConnectButton provider={offer.name} variant="light">
                        {t(replaced ? "watch.change" : "watch.connect", { provider: offer.label })}
                      </ConnectButton>
                    </>
                  }
                >
                  <Note>
                    {offer.connectsBy.includes("key") && `${t("key.offer")} `}
                    {offer.connectsBy.includes("operatorKey") && `${t("key.operatorOffer")} `}
                    {offer.historyDays > 0 ? t("watch.brings", { count: offer.historyDays }) : t("watch.bringsNone")}{" "}
                    {offer.erasesOnDisconnect && t("watch.willErase")}
                  </Note>
                </Row>
              ))}
            </Rows>
          </Panel>
        );
      }}
    </Loaded>
  );
}
