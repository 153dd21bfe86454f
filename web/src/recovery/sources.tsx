import { NativeSelect, SimpleGrid, Stack } from "@mantine/core";
import { Link } from "@tanstack/react-router";
import type { ReactNode } from "react";
import { useTranslation } from "react-i18next";
import { QUANTITIES } from "../../../src/vocabulary/recovery.ts";
import { api, type BodyOf } from "../api/api.ts";
import { useAction, useAll, useApi } from "../api/queries.ts";
import { useAthlete } from "../athlete/athlete-page.tsx";
import { ConnectButton } from "../athlete/sync/connect-button.tsx";
import type { Connection } from "../athlete/sync/health-sentence.ts";
import { useFormat } from "../format/use-format.ts";
import { Note, Panel } from "../ui/layout.tsx";
import { Loaded, Notice } from "../ui/states.tsx";
import { toastError } from "../ui/toast.tsx";
import { useWords } from "./words.ts";

export function Sources(): ReactNode {
  const words = useWords();
  const { t } = words;
  const format = useFormat();
  const { params, own, pathTo } = useAthlete();
  const sources = useApi("GET /v1/athletes/{id}/recovery/sources", { params });
  const connections = useAll("GET /v1/athletes/{id}/connections", { params }).data;
  const choose = useAction(
    (body: BodyOf<"PATCH /v1/athletes/{id}/recovery/sources">) =>
      api.call("PATCH /v1/athletes/{id}/recovery/sources", { params, body }),
    { onError: toastError },
  );
  return (
    <Panel title={t("sources.title")} note={t("sources.note")}>
      <Stack gap="sm">
        {connections?.map((connection) => (
          <NightsFrom key={connection.id} connection={connection} />
        ))}
        {connections?.length === 0 && (
          <p>
            {t("connection.noWatch")} {own && <Link to={pathTo("connections")}>{t("connection.connect")}</Link>}
          </p>
        )}
        <Loaded query={sources}>
          {(choices) => (
            <SimpleGrid cols={2} spacing="sm">
              {QUANTITIES.map((quantity) => {
                const { chosen, available } = choices[quantity];
                const [first] = available;
                const names = new Set([...available.map(({ source }) => source), ...(chosen ? [chosen] : [])]);
                return (
                  first && (
                    <NativeSelect
                      key={quantity}
                      label={t(`quantity.${quantity}`)}
                      description={t("sources.counts", {
                        source: words.source(first.source),
                        date: format.day(first.lastDate, "short"),
                      })}
                      disabled={!own}
                      data={[
                        { value: "", label: t("sources.automatic") },
                        ...[...names].map((value) => ({ value, label: words.source(value) })),
                      ]}
                      value={chosen ?? ""}
                      onChange={({ currentTarget }) => choose.mutate({ [quantity]: currentTarget.value || null })}
                    />
                  )
                );
              })}
            </SimpleGrid>
          )}
        </Loaded>
        <Note>{t("sources.order")}</Note>
      </Stack>
    </Panel>
  );
}

function NightsFrom({ connection }: { connection: Connection }): ReactNode {
  const { t } = useTranslation("recovery");
  const { own } = useAthlete();
  const provider = connection.providerLabel;
  if (!connection.nights) return <p>{t("connection.none", { provider })}</p>;
  const { state, needs, message, reachDays } = connection.nights;
  if (state === "off") return null;
  if (state !== "paused") {
    const reach = reachDays ? t("connection.reach", { provider, days: reachDays }) : null;
    return (
      <div>
        {t(`connection.${state}`, { provider })}
        <Note>{message ? t("connection.noPast", { provider }) : reach}</Note>
      </div>
    );
  }
  return (
    <Stack gap="xs" align="flex-start">
      <Notice tone="warn">{t(`connection.needs.${needs ?? "consent"}`, { provider })}</Notice>
      {own && needs !== "operator" && (
        <ConnectButton provider={connection.provider}>{t("connection.allow", { provider })}</ConnectButton>
      )}
    </Stack>
  );
}
