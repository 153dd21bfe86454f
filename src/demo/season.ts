import { Temporal } from "temporal-polyfill";
import { dateInZone, zoneOffsetS } from "../athletes/local-time.ts";
import { HOUR, MINUTE, SECOND } from "../platform/clock.ts";
import type { WorkoutInput } from "../simulator/core/workout.ts";
import { seededRandom } from "../simulator/random.ts";
import { CAST, type Character, physiologyOf, type Story } from "./cast.ts";
import { EASY, EASY_RUN, LONG_RUN, RACES, type Session, WEEKS } from "./sessions.ts";

const DAYS_AHEAD = 14;
/** By weeks ago, in a cycle of four: three that build, then one to recover. */
const VOLUMES = [1, 0.93, 0.76, 1.06];
/** Half the club takes the week's days in this order, so that no day is everyone's rest day. */
const OTHER_ORDER = [2, 0, 1, 4, 3, 5, 6];
/** So many days ago, their workouts stopped coming. */
export const STOPPED = { injury: 4, brokenConnection: 3, silence: 11 } satisfies Partial<Record<Story, number>>;

export interface Entry {
  date: string;
  /** Negative in the future. */
  daysAgo: number;
  session: Session;
  plannedS: number;
  /** What they did about it. Null if nothing, or nothing yet. */
  done: { start: number; durationS: number } | null;
}

/** Oldest first. The same character on the same day always gets the same season. */
export function seasonOf(character: Character, now: number, weeks: number): Entry[] {
  const { timeZone } = character.home;
  const random = seededRandom(1, character.name);
  const today = Temporal.PlainDate.from(dateInZone(now, timeZone));
  const entries: Entry[] = [];
  for (let daysAgo = weeks * 7; daysAgo >= -DAYS_AHEAD; daysAgo--) {
    const day = today.subtract({ days: daysAgo });
    const weeksAgo = Math.ceil((daysAgo - today.dayOfWeek + 1) / 7);
    const isSpike = character.story === "spike" && daysAgo === 1;
    const session = isSpike ? LONG_RUN : sessionOn(character, { daysAgo, weeksAgo, weekday: day.dayOfWeek });
    if (!session) continue;

    const volume = (VOLUMES.at(weeksAgo % 4) ?? 1) * (0.8 + 0.4 * character.level) * 0.988 ** weeksAgo;
    const plannedS = Math.round((session.minutes * (session.fixed ? 1 : volume)) / 5) * 300;
    const hour = (day.dayOfWeek > 5 ? 8.5 : character.hour) + random.next() * 0.7;
    const start = day.toZonedDateTime(timeZone).epochMilliseconds + Math.round(hour * HOUR);
    const raceS = session.km && (session.km * physiologyOf(character).runPaceSPerKm) / (session.intensity ?? 1);
    const durationS = Math.round(raceS ?? plannedS * (isSpike ? 2 : 0.97 + random.next() * 0.07));
    const skipped = daysAgo > 8 && day.dayOfWeek <= 5 && random.next() < 0.07;
    const happened = daysAgo > 0 && !skipped && !isKeptAway(character, daysAgo, session);
    entries.push({ date: day.toString(), daysAgo, session, plannedS, done: happened ? { start, durationS } : null });
  }
  return entries;
}

function sessionOn(
  character: Character,
  { daysAgo, weeksAgo, weekday }: { daysAgo: number; weeksAgo: number; weekday: number },
): Session | undefined {
  const race = RACES[character.discipline];
  if (weeksAgo === race.weeksAgo && weekday >= 6) return weekday === 7 ? race : undefined;
  // The visitor's first run should find a plan to link to.
  if (daysAgo === 0 && character === CAST[0]) return EASY_RUN;
  // So that the coach has something to decide.
  if (daysAgo === 0 && character.story === "lowHrv")
    return WEEKS[character.discipline].flat().find(({ intervals }) => intervals);
  const place = CAST.indexOf(character);
  const choices = WEEKS[character.discipline][place % 2 ? (OTHER_ORDER[weekday - 1] ?? 0) : weekday - 1] ?? [];
  // So that a visitor sees workouts come in, whatever the day.
  if (choices.length === 0 && daysAgo === 0 && !character.story) return EASY[character.discipline];
  return choices.at((weeksAgo + place) % choices.length);
}

function isKeptAway({ story }: Character, daysAgo: number, session: Session): boolean {
  if (story === "missedPlans") return daysAgo <= 7 && session.intervals !== undefined;
  return (story === "injury" || story === "brokenConnection" || story === "silence") && daysAgo <= STOPPED[story];
}

export function workoutOf(character: Character, session: Session, when: NonNullable<Entry["done"]>): WorkoutInput {
  const { sport, intensity, intervals, indoor } = session;
  const { timeZone, ...home } = character.home;
  return {
    ...when,
    ...{ sport, intensity, intervals, indoor, home },
    name: session.name[character.language],
    utcOffsetS: zoneOffsetS(timeZone, when.start),
    athlete: physiologyOf(character),
  };
}

/** When the watch has synced: a little after it was stopped. */
export function syncedAt({ start, durationS }: NonNullable<Entry["done"]>): number {
  return start + durationS * SECOND + 2 * MINUTE;
}
