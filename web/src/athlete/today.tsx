import { Button, Group, Stack } from "@mantine/core";
import { IconDeviceWatch } from "@tabler/icons-react";
import { Link } from "@tanstack/react-router";
import { lazy, type ReactNode, Suspense } from "react";
import { useTranslation } from "react-i18next";
import { Effort } from "../activity/effort.tsx";
import { type Pages, useAll, usePages } from "../api/queries.ts";
import { Inbox } from "../comments/inbox.tsx";
import { mondayOf } from "../format/days.ts";
import { useFormat } from "../format/use-format.ts";
import { useSeesRecovery } from "../recovery/days.ts";
import { type Activity, ActivityRow } from "../ui/activity-row.tsx";
import { Columns, Note, Panel, Rows } from "../ui/layout.tsx";
import { Empty, Loaded, More, Notice } from "../ui/states.tsx";
import { AddPlan, AddWorkout } from "./add-buttons.tsx";
import { AthletePage, aboutAthlete, useAthlete } from "./athlete-page.tsx";
import { Agenda } from "./calendar/agenda.tsx";
import { DayGrid } from "./calendar/day-grid.tsx";
import { useDays } from "./calendar/days.ts";
import { WeekTotals } from "./calendar/week-totals.tsx";
import { Status } from "./fitness/status.tsx";
import { NextRace } from "./races/outlook.tsx";
import { healthSentence } from "./sync/health-sentence.ts";
import { MissingDays } from "./sync/unknown-days.tsx";

const RecoveryToday = lazy(() => import("../recovery/my-day.tsx"));

export default aboutAthlete(function Today(): ReactNode {
  const { t } = useTranslation("athlete");
  const format = useFormat();
  const { today, own, params, pathTo } = useAthlete();
  const recent = usePages("GET /v1/athletes/{id}/activities", { params, query: { limit: 5 } });
  const week = useDays(mondayOf(today), 7);
  const day = week.data?.find(({ date }) => date === today);
  const seesRecovery = useSeesRecovery();
  const latest = day?.activities.at(-1);
  return (
    <AthletePage
      title={t("today.title")}
      eyebrow={format.day(today, "long")}
      actions={
        <>
          <AddWorkout />
          <AddPlan date={today} />
        </>
      }
    >
      <Alerts />
      <Inbox athleteId={params.id} />
      <MissingDays />
      {recent.data?.length === 0 && <FirstSteps />}
      <Suspense>{seesRecovery && <RecoveryToday />}</Suspense>
      <Columns>
        <Stack gap="var(--gap)">
          <Panel title={t("today.plan")}>
            <Loaded query={week}>{() => day && <Agenda day={day} empty={t("today.nothing")} />}</Loaded>
            {own && latest && (
              <Stack gap={6} mt="sm">
                <Note>{t("today.howHard")}</Note>
                <Effort activity={latest} />
              </Stack>
            )}
          </Panel>
          <Panel title={t("today.week")} actions={<Link to={pathTo("calendar")}>{t("tab.calendar")}</Link>}>
            <Loaded query={week}>
              {(days) => (
                <Stack gap="sm">
                  <WeekTotals week={days} days={days} />
                  <DayGrid days={days} view="week" />
                </Stack>
              )}
            </Loaded>
          </Panel>
          <NextRace />
        </Stack>
        <Stack gap="var(--gap)">
          <Status />
          <Recent recent={recent} />
        </Stack>
      </Columns>
    </AthletePage>
  );
});

function Alerts(): ReactNode {
  const { t } = useTranslation("athlete");
  const format = useFormat();
  const { params, pathTo, today } = useAthlete();
  const connections = useAll("GET /v1/athletes/{id}/connections", { params }).data ?? [];
  const injuries = useAll("GET /v1/athletes/{id}/injuries", { params }).data ?? [];
  return (
    <>
      {connections
        .filter(({ health }) => !health.canSync)
        .map((connection) => (
          <Notice key={connection.id} tone="warn">
            {healthSentence(connection)} <Link to={pathTo("connections")}>{t("today.seeConnection")}</Link>
          </Notice>
        ))}
      {injuries
        .filter(({ endDate }) => !endDate || endDate > today)
        .map(({ id, kind, startDate }) => (
          <Notice key={id} tone="info">
            {t(`today.${kind}`, { date: format.day(startDate, "short") })}{" "}
            <Link to={pathTo("injuries")}>{t("today.update")}</Link>
          </Notice>
        ))}
    </>
  );
}

function FirstSteps(): ReactNode {
  const { t } = useTranslation("athlete");
  const { params, pathTo } = useAthlete();
  const connected = !!useAll("GET /v1/athletes/{id}/connections", { params }).data?.length;
  const start = (
    <Group gap="xs" justify="center">
      {!connected && (
        <Button component={Link} to={pathTo("connections")}>
          {t("watch.connectTitle")}
        </Button>
      )}
      <Button component={Link} to={pathTo("import")} variant="default">
        {t("import.title")}
      </Button>
    </Group>
  );
  return (
    <Panel>
      <Empty icon={IconDeviceWatch} title={t("today.none")} action={start}>
        {t(connected ? "today.connectedNote" : "today.noneNote")}
      </Empty>
    </Panel>
  );
}

function Recent({ recent }: { recent: Pages<Activity> }): ReactNode {
  const { t } = useTranslation("athlete");
  const { pathTo, own } = useAthlete();
  return (
    <Panel title={t("today.recent")} actions={<Link to={pathTo("where")}>{t(own ? "where.title" : "tab.where")}</Link>}>
      <Loaded query={recent} empty={<Note>{t("today.none")}</Note>}>
        {(items) => (
          <Rows>
            {items.map((activity) => (
              <ActivityRow key={activity.id} activity={activity} />
            ))}
          </Rows>
        )}
      </Loaded>
      <More of={recent} />
    </Panel>
  );
}
