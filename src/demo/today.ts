import { Temporal } from "temporal-polyfill";
import { dateInZone } from "../athletes/local-time.ts";
import { MINUTE, SECOND } from "../platform/clock.ts";
import type { SimWorkout } from "../simulator/core/workout.ts";
import type { Member, Rig } from "./club.ts";
import { workoutOf } from "./season.ts";
import { EASY, type Session, SHAKEOUT } from "./sessions.ts";

const FIRST_MS = 8 * SECOND;
const BETWEEN_PLANS_MS = 30 * SECOND;
const CHANGING_MS = 5 * MINUTE;

function planOfToday({ deps }: Rig, { character, season }: Member): Member["season"][number] | undefined {
  const today = dateInZone(deps.clock.now(), character.home.timeZone);
  return season.find(({ date, done }) => date === today && !done);
}

/** Nobody does two workouts at once. */
function latestFreeStart(rig: Rig, { season }: Member, durationS: number): number {
  let start = rig.deps.clock.now() - durationS * SECOND;
  for (const other of season.flatMap(({ done }) => done ?? []).sort((a, b) => b.start - a.start)) {
    if (start < other.start + other.durationS * SECOND + CHANGING_MS) {
      start = Math.min(start, other.start - CHANGING_MS - durationS * SECOND);
    }
  }
  return start;
}

/** A planned workout must fall on its plan's day. Just after midnight that makes it end a little in the future. */
export function startToday(rig: Rig, member: Member, durationS: number): number {
  const now = Temporal.Instant.fromEpochMilliseconds(Math.round(rig.deps.clock.now()));
  const midnight = now.toZonedDateTimeISO(member.character.home.timeZone).startOfDay().epochMilliseconds;
  const start = latestFreeStart(rig, member, durationS);
  if (start >= midnight) return start;
  const ends = member.season.flatMap(({ done }) => (done ? done.start + done.durationS * SECOND + CHANGING_MS : []));
  return Math.max(midnight, ...ends);
}

/** Puts a workout on the watch and tells no one: today's plan if it `suits`, and `otherwise` if not. */
function record(rig: Rig, member: Member, otherwise: Session, suits: (session: Session) => boolean): SimWorkout {
  const { character, provider, user, season } = member;
  const planned = planOfToday(rig, member);
  const entry =
    planned && suits(planned.session)
      ? planned
      : { date: "", daysAgo: 0, session: otherwise, plannedS: otherwise.minutes * 60, done: null };
  const durationS = Math.round(entry.plannedS * (0.97 + rig.deps.random() * 0.07));

  entry.done = { start: (entry === planned ? startToday : latestFreeStart)(rig, member, durationS), durationS };
  if (entry !== planned) season.push(entry);
  return provider.record(user, workoutOf(character, entry.session, entry.done));
}

export function recordRun(rig: Rig, member: Member): SimWorkout {
  return record(rig, member, SHAKEOUT, ({ sport }) => sport === "run");
}

export function recordToday(rig: Rig, member: Member): SimWorkout {
  return record(rig, member, EASY[member.character.discipline], () => true);
}

/** Those who have no story to spoil finish each day's plans, one after another, until the demo stops. */
export async function keepTraining(
  rig: Rig,
  members: Member[],
  inTurn: (act: () => Promise<unknown>) => Promise<void>,
): Promise<void> {
  const { clock } = rig.deps;
  // The first member's plan is left for the visitor.
  const free = members.slice(1).filter(({ character }) => !character.story);
  await clock.sleep(FIRST_MS, rig.stopped);
  while (!rig.stopped.aborted) {
    const member = free.find((one) => planOfToday(rig, one));
    if (member) await inTurn(() => member.provider.announce(recordToday(rig, member)));
    await clock.sleep(BETWEEN_PLANS_MS, rig.stopped);
  }
}
