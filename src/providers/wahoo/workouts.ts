import { z } from "zod";
import type { WorkoutNotice } from "../../vocabulary/notice.ts";
import { beganIn, LATE_UPLOAD_MS, newestFirst } from "../pages.ts";
import type { Pager, Reconciliation } from "../provider.ts";
import type { Session } from "../session.ts";
import { DAY_MS, HOUR_MS } from "../time.ts";
import { amount, measure, orNull, readReply } from "../wire.ts";
import type { WahooApi } from "./api.ts";
import { fileNotice, noticesOf, summarySchema, workoutSchema } from "./notices.ts";

/** The API nests the other way from the webhook. */
const storedSchema = workoutSchema.extend({ workout_summary: orNull(summarySchema) });
const pageSchema = z.object({ workouts: z.array(orNull(storedSchema)), total: amount, per_page: measure });

export type Stored = z.infer<typeof storedSchema>;

const PAGE_SIZE = 100;

/** Planned workouts are listed among the rest, with their planned `minutes` and nothing that was recorded. */
export function isFinished(workout: Stored): workout is Stored & { workout_summary: object } {
  const totals = workout.workout_summary;
  if (!totals) return false;
  const { manual, file, duration_total_accum, duration_active_accum, distance_accum } = totals;
  return manual || Boolean(file?.url ?? duration_total_accum ?? duration_active_accum ?? distance_accum);
}

export async function lookUp(
  api: WahooApi,
  session: Session,
  { itemId }: WorkoutNotice,
): Promise<WorkoutNotice | null> {
  const workout = await findWorkout(api, session, itemId);
  return workout && isFinished(workout) ? fileNotice(workout, workout.workout_summary) : null;
}

export async function findWorkout(api: WahooApi, session: Session, id: string): Promise<Stored | undefined> {
  const reply = await api(session, `/workouts/${encodeURIComponent(id)}`, { what: "the workout", expect: [404] });
  return reply.status === 404 ? undefined : readReply(storedSchema, reply, "Wahoo's workout");
}

export async function listPage(
  api: WahooApi,
  session: Session,
  page: number,
): Promise<{ workouts: Stored[]; isLast: boolean }> {
  const reply = await api(session, `/workouts?page=${page}&per_page=${PAGE_SIZE}`, { what: "the list of workouts" });
  const { workouts: entries, total, per_page: size } = readReply(pageSchema, reply, "Wahoo's list of workouts");
  // Wahoo may give a smaller page than was asked for, so only its own figures say which is the last.
  const isLast = entries.length === 0 || (total !== null && size !== null && page * size >= total);
  return { workouts: entries.filter((entry) => entry !== null), isLast };
}

/** The list has no date filter, so it is read from the newest until it passes the start of the period. */
export function listWorkouts(api: WahooApi): Pager {
  return async (session, period, cursor) => {
    const page = Number(cursor ?? 1);
    const { workouts, isLast } = await listPage(api, session, page);
    const notices = workouts.flatMap((one) => (isFinished(one) ? noticesOf(one, one.workout_summary) : []));

    const isPast = (workouts.at(-1)?.starts ?? period.from) < period.from;
    return { notices: newestFirst(notices.filter(beganIn(period))), next: isPast || isLast ? null : page + 1 };
  };
}

export function createReconciliation(api: WahooApi): Reconciliation {
  const list = listWorkouts(api);
  return {
    // A pass is one call. 50 are a fifth of the sandbox's day, and 1,000 a fifth of production's.
    everyMs: (connections) =>
      Math.max(6 * HOUR_MS, Math.min(connections / 50, Math.max(1, connections / 1000)) * DAY_MS),
    page: (session, { from, to }, cursor) => list(session, { from: from - LATE_UPLOAD_MS, to }, cursor),
  };
}
