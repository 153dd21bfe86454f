import { z } from "zod";
import { lockAthlete } from "../athletes/athletes.ts";
import { checkDate } from "../athletes/local-time.ts";
import type { Tx } from "../platform/db/database.ts";
import type { Platform } from "../platform/platform.ts";
import { asIssue } from "../platform/refusal.ts";
import { isAppSource } from "../providers/app-sources.ts";
import type { Cause } from "../vocabulary/notice.ts";
import { isPossible, MEASURES, type Measure, POSSIBLE, type Reading } from "../vocabulary/recovery.ts";
import { BY_HAND } from "./choice.ts";
import { recordReadings, removeReadings } from "./record.ts";
import { recoveryRefusal } from "./refusals.ts";
import { type Looker, requireSelf, speaksFor } from "./sight.ts";

/** Its sender waits for the reply, so a value in the wrong unit is refused, where a provider's is passed over. */
function possible(measure: Measure) {
  const refusal = recoveryRefusal("impossibleReading", POSSIBLE[measure]);
  return z
    .number()
    .refine((value) => value === 0 || isPossible({ measure, value }), asIssue(refusal))
    .nullish();
}

export const DayEntry = z
  .strictObject({
    sleepS: possible("sleepS").describe("Time asleep in the night that ended on this date, without naps."),
    hrvRmssdMs: possible("hrvRmssdMs"),
    hrvSdnnMs: possible("hrvSdnnMs"),
    restingHr: possible("restingHr"),
    weightKg: possible("weightKg"),
    history: z.boolean().optional().describe("It is not news, so its event has the origin `history`."),
  })
  .refine((entry) => MEASURES.some((measure) => measure in entry), asIssue(recoveryRefusal("noReading")))
  .meta({ id: "DayEntry" });

export interface DayAddress {
  athleteId: string;
  source: string;
  date: string;
}

/** Replaces all that an app, or the athlete by hand, has said of a day. */
export function putDay(
  deps: Platform,
  viewer: Looker,
  day: DayAddress,
  entry: z.infer<typeof DayEntry>,
): Promise<void> {
  const { date } = day;
  const readings = MEASURES.map(
    (measure): Reading => ({ date, measure, value: entry[measure] ?? 0, method: "unstated", rank: [] }),
  );
  const cause: Cause = day.source === BY_HAND ? "edit" : entry.history ? "history" : "live";
  return deps.db.transact(async (tx) => {
    const { timeZone } = await lockAthlete(tx, day.athleteId);
    await checkEntry(tx, viewer, day);
    // Whoever has travelled east wakes on a date that has not begun at home.
    checkDate("date", date, { now: deps.clock.now(), timeZone, mostDaysAhead: 1 });
    const how = { covers: wholeOf(date), cause, byAthlete: await speaksFor(tx, viewer, day.athleteId) };
    const stored = await recordReadings(deps, tx, { ...day, readings, mode: "current", ...how });
    if (stored === "off") throw recoveryRefusal("recoveryOff");
  });
}

export function deleteDay(deps: Platform, viewer: Looker, day: DayAddress): Promise<void> {
  return deps.db.transact(async (tx) => {
    await checkEntry(tx, viewer, day);
    await removeReadings(deps, tx, { ...day, covers: wholeOf(day.date), cause: "edit" });
  });
}

function wholeOf(date: string) {
  return { from: date, to: date, measures: MEASURES };
}

/** An app may go on sending for a user who has since made an account. What is by hand is the athlete's alone. */
async function checkEntry(tx: Tx, viewer: Looker, { athleteId, source }: DayAddress): Promise<void> {
  if (viewer.kind === "person" || source === BY_HAND) await requireSelf(tx, viewer, athleteId);
  if (source !== BY_HAND && !isAppSource(source)) throw recoveryRefusal("notEntrySource");
}
