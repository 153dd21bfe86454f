import { useAll } from "../../api/queries.ts";
import { addDays, daysFrom } from "../../format/days.ts";
import { covers, type Mark, type Race } from "../../season/entries.ts";
import type { Activity } from "../../ui/activity-row.tsx";
import type { Plan } from "../../ui/plan-editor.tsx";
import { useAthlete } from "../athlete-page.tsx";

export type View = "week" | "month";

export interface Day {
  date: string;
  /** Earliest first, each with the plans that it fulfils. */
  activities: (Activity & { plans: Plan[] })[];
  plans: Plan[];
  /** The plans that none of this day's activities stands for. */
  open: Plan[];
  races: Race[];
  marks: Mark[];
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
  const races = useAll("GET /v1/athletes/{id}/races", { params, query });
  const marks = useAll("GET /v1/athletes/{id}/marks", { params, query });
  const lists = [done, planned, races, marks];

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
      races: races.data?.filter((race) => race.date === date) ?? [],
      marks: marks.data?.filter((mark) => covers(mark, date)) ?? [],
      isUnknown: unknown.some(({ from, to }) => (from ?? date) <= date && date <= (to ?? today)),
      open: plans.filter(({ link }) => !activities.some(({ id }) => id === link?.activityId)),
    };
  }

  return {
    data: lists.every(({ data }) => data) ? daysFrom(from, count).map(dayOf) : undefined,
    error: lists.find(({ error }) => error)?.error ?? null,
    refetch: () => Promise.all(lists.map((list) => list.refetch())),
  };
}

export function weeksOf(days: Day[]): Day[][] {
  return days.flatMap((_, index) => (index % 7 === 0 ? [days.slice(index, index + 7)] : []));
}

export function isBlank({ activities, open, races, marks, isUnknown }: Day): boolean {
  return !isUnknown && activities.length + open.length + races.length + marks.length === 0;
}
