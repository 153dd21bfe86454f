import { useAll } from "../../api/queries.ts";
import { addDays, daysFrom } from "../../format/days.ts";
import type { Activity } from "../../ui/activity-row.tsx";
import type { Plan } from "../../ui/plan-editor.tsx";
import { useAthlete } from "../athlete-page.tsx";

export interface Day {
  date: string;
  /** Earliest first, each with the plans that it fulfils. */
  activities: (Activity & { plans: Plan[] })[];
  plans: Plan[];
  /** The plans that none of this day's activities stands for. */
  open: Plan[];
  /** Workouts of this day may be missing. */
  isUnknown: boolean;
}

export function useDays(
  from: string,
  count: number,
): { data: Day[] | undefined; error: Error | null; refetch(): unknown } {
  const { params, unknown, today } = useAthlete();
  const query = { from, to: addDays(from, count - 1) };
  const done = useAll("GET /v1/athletes/{id}/activities", { params, query });
  const planned = useAll("GET /v1/athletes/{id}/plans", { params, query });

  function dayOf(date: string): Day {
    const activities = (done.data ?? [])
      .filter(({ localDate }) => localDate === date)
      .map((each) => ({ ...each, plans: planned.data?.filter(({ link }) => link?.activityId === each.id) ?? [] }))
      .reverse();
    const plans = planned.data?.filter((plan) => plan.date === date) ?? [];
    return {
      date,
      activities,
      plans,
      isUnknown: unknown.some(({ from, to }) => (from ?? date) <= date && date <= (to ?? today)),
      open: plans.filter(({ link }) => !activities.some(({ id }) => id === link?.activityId)),
    };
  }

  return {
    data: done.data && planned.data && daysFrom(from, count).map(dayOf),
    error: done.error ?? planned.error,
    refetch: () => Promise.all([done.refetch(), planned.refetch()]),
  };
}
