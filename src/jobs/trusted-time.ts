import { DAY, HOUR, iso, MINUTE } from "../platform/clock.ts";
import type { Queries } from "../platform/db/database.ts";
import type { Tables } from "../platform/db/schema/tables.ts";
import type { Platform } from "../platform/platform.ts";
import { clearTrouble, noteTrouble, troubleSince } from "../platform/troubles.ts";

/** Clocks that differ by less are taken to agree, and a longer step between two readings is a jump. */
export const CLOCK_SLACK_MS = 10 * MINUTE;
/** A jump forward looks just like downtime. The new time is believed once it has stood for this long. */
const DOUBT_MS = 6 * HOUR;
/** Longer than all but the rarest downtime. */
const FAR_AHEAD_MS = 100 * DAY;

type Watch = Omit<Tables["clockWatch"], "one">;

export function watchAfter({ seenAt, trustedAt, doubtedFrom }: Watch, now: number): Watch {
  const steady = { seenAt: now, trustedAt: now, doubtedFrom: null };
  if (now < seenAt - CLOCK_SLACK_MS) {
    return now <= trustedAt + CLOCK_SLACK_MS ? steady : { seenAt: now, trustedAt, doubtedFrom: now };
  }
  const hasStood = doubtedFrom !== null && now >= doubtedFrom + DOUBT_MS;
  if (now > seenAt + CLOCK_SLACK_MS && hasStood) return { seenAt: now, trustedAt: doubtedFrom, doubtedFrom: now };
  if (now > seenAt + CLOCK_SLACK_MS) return { seenAt: now, trustedAt, doubtedFrom: doubtedFrom ?? now };
  return doubtedFrom === null || hasStood ? steady : { seenAt: now, trustedAt, doubtedFrom };
}

/**
 * An instant that has surely come: now, unless the clock has lately jumped. Whatever deletes by age counts from this,
 * so a clock that is wrong for a while deletes nothing.
 */
export async function trustedNow(deps: Platform): Promise<number> {
  const { db, clock, log } = deps;
  const stored = await db.selectFrom("clockWatch").selectAll().executeTakeFirst();
  const now = clock.now();
  const watch = watchAfter(stored ?? { seenAt: now, trustedAt: now, doubtedFrom: null }, now);
  if (stored && Math.abs(now - stored.seenAt) < MINUTE) return watch.trustedAt;

  await db
    .insertInto("clockWatch")
    .values({ one: 1, ...watch })
    .onConflict((row) => row.column("one").doUpdateSet(watch))
    .execute();
  if (stored && now < stored.seenAt - CLOCK_SLACK_MS) {
    const note = `The clock went back from ${iso(stored.seenAt)} to ${iso(now)}. Check the time of every host.`;
    log.warn(note);
    await noteTrouble(deps, { kind: "clock" }, note);
  } else if (Math.abs(now - ((await troubleSince(db, "clock")) ?? now)) >= DOUBT_MS) {
    await clearTrouble(db, { kind: "clock" });
  }
  return watch.trustedAt;
}

/** For a time that is stored for good: itself or, if only a clock far ahead could have given it, the last trusted time. */
export async function believable(db: Queries, instant: number): Promise<number> {
  const watch = await db.selectFrom("clockWatch").select("trustedAt").executeTakeFirst();
  return watch && instant > watch.trustedAt + FAR_AHEAD_MS ? watch.trustedAt : instant;
}

/** When any process last did the chores. Null if none ever has. */
export async function lastUpkeepAt({ db }: Pick<Platform, "db">): Promise<number | null> {
  return (await db.selectFrom("clockWatch").select("seenAt").executeTakeFirst())?.seenAt ?? null;
}
