import { z } from "zod";
import type { WorkoutNotice } from "../../vocabulary/notice.ts";
import type { Instant } from "../../vocabulary/workout.ts";
import { dateAt } from "../local-times.ts";
import { beganIn, newestFirst } from "../pages.ts";
import type { Pager } from "../provider.ts";
import type { Session } from "../session.ts";
import type { ProviderContext } from "../settings.ts";
import { DAY_MS, HOUR_MS } from "../time.ts";
import { orNull } from "../wire.ts";
import type { CorosApi } from "./api.ts";
import { workoutNotice, workoutSchema } from "./notices.ts";

/** Three months can be as few as 89 days, and one more is left for time zones. */
export const REACH_DAYS = 88;
const DAYS_A_CALL = 30;
/** COROS does not say in which zone it reads a date, so the days asked for cover them all. */
const WIDEST_OFFSET_MS = 14 * HOUR_MS;

const sportCodes = z.object({ mode: z.int(), subMode: z.int() });

export async function lookUp(api: CorosApi, session: Session, notice: WorkoutNotice): Promise<WorkoutNotice | null> {
  const codes = sportCodes.safeParse(notice.detail).data;
  if (!codes) return null;
  const labelId = notice.itemId;
  const found = await api(session, {
    what: "the workout",
    path: "/v2/coros/sport/detail/fit",
    query: { labelId, ...codes },
    data: workoutSchema.omit({ labelId: true }).nullish(),
  });
  if (!found) return null;
  const current = workoutNotice({ ...found, labelId });
  return { ...current, summary: notice.summary ?? current.summary };
}

/** A page is 30 days, from the newest back, and the cursor is its last day. `earlierMs` widens the period. */
export function listWorkouts(api: CorosApi, context: ProviderContext, earlierMs = 0): Pager {
  return async (session, { from, to }, cursor) => {
    const period = { from: from - earlierMs, to };
    const horizon = dayOf(context.now()) - REACH_DAYS;
    const shortfall =
      dayOf(from) < horizon
        ? { shortfall: "COROS gives only the last three months.", wholeFrom: (horizon + 1) * DAY_MS }
        : {};
    const firstDay = Math.max(dayOf(period.from - WIDEST_OFFSET_MS), horizon);
    const endDay = Number(cursor ?? dayOf(to + WIDEST_OFFSET_MS));
    const startDay = Math.max(endDay - DAYS_A_CALL + 1, firstDay);
    if (startDay > endDay) return { notices: [], next: null, ...shortfall };

    const entries = await api(session, {
      what: "the list of workouts",
      path: "/v2/coros/sport/list",
      query: { startDate: dateOf(startDay), endDate: dateOf(endDay) },
      data: z.array(orNull(workoutSchema)).nullish(),
    });
    const notices = (entries ?? []).flatMap((entry) => (entry ? workoutNotice(entry) : []));
    const next = startDay > firstDay ? startDay - 1 : null;
    return { notices: newestFirst(notices.filter(beganIn(period))), next, ...shortfall };
  };
}

function dayOf(instant: Instant): number {
  return Math.floor(instant / DAY_MS);
}

function dateOf(day: number): string {
  return dateAt(day * DAY_MS).replaceAll("-", "");
}
