import { IconDeviceWatch } from "@tabler/icons-react";
import { type ReactNode, useState } from "react";
import { useTranslation } from "react-i18next";
import { useLiveEvents } from "../api/live.ts";
import { useAll, usePages } from "../api/queries.ts";
import { addDays, today } from "../format/days.ts";
import { useNewBestMarks } from "../results/new-best-marks.tsx";
import { type Activity, ActivityRow } from "../ui/activity-row.tsx";
import { Badge } from "../ui/badges.tsx";
import { Panel, Rows } from "../ui/layout.tsx";
import { PlanVerdict } from "../ui/plan-verdict.tsx";
import { Empty, Loaded, More } from "../ui/states.tsx";

const AT_ONCE = 12;

/** What came from a watch since the page opened, newest first. A workout synced days late is still news. */
function useArrivals(): Activity[] {
  const [arrivals, setArrivals] = useState<Activity[]>([]);
  useLiveEvents(({ type, origin, activityId, ...event }) => {
    const activity = event.activity as Activity;
    if (type === "activity.created" && origin === "live") {
      setArrivals((before) => [activity, ...before.filter(({ id }) => id !== activityId)].slice(0, AT_ONCE));
    } else if (type === "activity.updated") {
      setArrivals((before) => before.map((each) => (each.id === activityId ? activity : each)));
    } else if (type === "activity.deleted") {
      setArrivals((before) => before.filter(({ id }) => id !== activityId));
    }
  });
  return arrivals;
}

export function Feed({ names }: { names: Map<string, string> }): ReactNode {
  const { t } = useTranslation("coach");
  const latest = usePages("GET /v1/activities", { query: { limit: AT_ONCE } });
  const arrivals = useArrivals().filter(({ athleteId }) => names.has(athleteId));
  const listed = new Map(latest.data?.map((activity) => [activity.id, activity]));
  const arrived = new Set(arrivals.map(({ id }) => id));
  const earlier = [...listed.values()].filter(({ id }) => !arrived.has(id));
  const activities = [...arrivals.map((activity) => listed.get(activity.id) ?? activity), ...earlier];
  const markOf = useNewBestMarks(activities);

  // The larger the team, the fewer days the feed spans, so this stays small.
  const from = addDays(latest.data?.at(-1)?.localDate ?? today(), -1);
  const plans = useAll(
    "GET /v1/plans",
    { query: { from, to: addDays(today(), 1) } },
    { enabled: listed.size > 0, keepPrevious: true },
  );
  const linked = new Map(plans.data?.map((plan) => [plan.link?.activityId, plan]));

  const none = (
    <Empty icon={IconDeviceWatch} title={t("feed.none")}>
      {t("feed.noneNote")}
    </Empty>
  );
  return (
    <Panel
      title={t("feed.title")}
      note={
        <span aria-live="polite">
          {arrivals[0] ? t("feed.arrived", { name: names.get(arrivals[0].athleteId) ?? "" }) : t("feed.note")}
        </span>
      }
    >
      <Loaded query={{ ...latest, data: latest.data && activities }} empty={none}>
        {(items) => (
          <Rows>
            {items.map((activity) => {
              const plan = linked.get(activity.id);
              return (
                <ActivityRow key={activity.id} activity={activity} athlete={names.get(activity.athleteId)}>
                  {plan && <PlanVerdict quiet plan={plan} />}
                  {markOf(activity.id)}
                  {arrived.has(activity.id) && <Badge tone="info">{t("feed.new")}</Badge>}
                </ActivityRow>
              );
            })}
          </Rows>
        )}
      </Loaded>
      <More of={latest} />
    </Panel>
  );
}
