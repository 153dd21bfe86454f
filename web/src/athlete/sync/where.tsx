import { Button, Group, Stack } from "@mantine/core";
import { IconDeviceWatchOff } from "@tabler/icons-react";
import { Link } from "@tanstack/react-router";
import type { ReactNode } from "react";
import { useTranslation } from "react-i18next";
import { type Journey, JourneyRow } from "../../activity/journey.tsx";
import { useAll, useApi, usePages } from "../../api/queries.ts";
import { useFormat } from "../../format/use-format.ts";
import { Columns, Note, Panel, Rows } from "../../ui/layout.tsx";
import { Empty, Loaded, More, Notice } from "../../ui/states.tsx";
import { AddWorkout } from "../add-buttons.tsx";
import css from "../athlete.module.css";
import { AthletePage, aboutAthlete, useAthlete } from "../athlete-page.tsx";
import { Deleted } from "../calendar/deleted.tsx";
import { ConnectionPanel } from "./connection-panel.tsx";
import type { Connection } from "./health-sentence.ts";
import { MissingDays, useMissingDays } from "./unknown-days.tsx";

/** A retry or a wait is no event, so this page asks. */
const WATCHING = { everyMs: 4000 };

export default aboutAthlete(function Where(): ReactNode {
  const { t } = useTranslation("athlete");
  const { params, own, pathTo, unknown } = useAthlete();
  const connections = useAll("GET /v1/athletes/{id}/connections", { params }, WATCHING);
  const journeys = usePages("GET /v1/athletes/{id}/journeys", { params, query: { limit: 6 } }, WATCHING);
  const connect = (
    <Button component={Link} to={pathTo("connections")}>
      {t("watch.connectTitle")}
    </Button>
  );
  const removed = unknown.find(({ reason, to }) => reason === "revoked" && to === null);
  const paused = connections.data?.filter(({ state }) => state === "paused").map(({ provider }) => provider) ?? [];
  const unconnected = (
    <Panel>
      <Empty
        icon={IconDeviceWatchOff}
        title={removed ? t("unknown.removed", { provider: removed.providerLabel }) : t("where.noWatch")}
        action={connect}
      >
        {t(removed ? "unknown.removedNote" : "where.noWatchNote")}
      </Empty>
    </Panel>
  );
  return (
    <AthletePage title={t(own ? "where.title" : "tab.where")}>
      {connections.data?.map((connection) => (
        <Verdict key={connection.id} connection={connection} />
      ))}
      <MissingDays />
      <Columns>
        <Stack gap="var(--gap)">
          <Loaded query={connections} empty={unconnected}>
            {(items) => items.map((connection) => <ConnectionPanel key={connection.id} connection={connection} />)}
          </Loaded>
          <Panel title={t("where.tryTitle")}>
            <ol className={css.points}>
              {(["app", "sync", "date", "file"] as const).map((step) => (
                <li key={step}>{t(`where.try.${step}`)}</li>
              ))}
            </ol>
            <Group gap="xs" mt="md">
              <Button component={Link} to={pathTo("import")} variant="default">
                {t("import.title")}
              </Button>
              <AddWorkout />
            </Group>
          </Panel>
          <Deleted />
        </Stack>
        <Panel title={t("where.heard")} note={t("where.heardNote")}>
          <Loaded query={journeys} empty={<Note>{t("where.nothingHeard")}</Note>}>
            {(items) => (
              <Rows>
                {withoutRepeats(items).map((journey) => (
                  <JourneyRow key={journey.id} journey={journey} isPaused={paused.includes(journey.source)}>
                    {journey.activityId && <WorkoutLink id={journey.activityId} />}
                  </JourneyRow>
                ))}
              </Rows>
            )}
          </Loaded>
          <More of={journeys} />
        </Panel>
      </Columns>
    </AthletePage>
  );
});

/** A provider may send one workout's totals and file apart, which would read as the workout arriving twice. */
function withoutRepeats(journeys: Journey[]): Journey[] {
  return journeys.filter((journey, index) =>
    (["source", "sourceId", "state"] as const).some((field) => journey[field] !== journeys[index - 1]?.[field]),
  );
}

/** The short answer, before the evidence. */
function Verdict({ connection }: { connection: Connection }): ReactNode {
  const { t } = useTranslation("athlete");
  const { health, waitingWorkouts, failedWorkouts, providerLabel: provider } = connection;
  const missing = useMissingDays();
  if (waitingWorkouts > 0 && health.fault === "athlete") {
    return <Notice tone="warn">{t("unknown.needsReconnecting", { count: waitingWorkouts, provider })}</Notice>;
  }
  if (failedWorkouts > 0) return <Notice tone="warn">{t("where.stuck", { count: failedWorkouts, provider })}</Notice>;
  if (waitingWorkouts > 0)
    return <Notice tone="info">{t("where.coming", { count: waitingWorkouts, provider })}</Notice>;
  if (!health.canSync) return <Notice tone="warn">{t("where.blocked", { provider })}</Notice>;
  return missing.length === 0 && <Notice tone="good">{t("where.clear", { provider })}</Notice>;
}

function WorkoutLink({ id }: { id: string }): ReactNode {
  const { t } = useTranslation(["athlete", "ui"]);
  const format = useFormat();
  const { data } = useApi("GET /v1/activities/{id}", { params: { id } });
  const name = data && `${data.name ?? t(`ui:sport.${data.sport}`)}, ${format.day(data.localDate)}`;
  return <Link to={`/activities/${id}`}>{name ?? t("where.open")}</Link>;
}
