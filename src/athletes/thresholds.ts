import { z } from "zod";
import { enqueue } from "../jobs/enqueue.ts";
import type { Queries } from "../platform/db/database.ts";
import { prepared } from "../platform/db/prepared.ts";
import type { Platform } from "../platform/platform.ts";
import { asIssue, notFound } from "../platform/refusal.ts";
import { changedRange, type DatedThresholds, THRESHOLD_LIMITS, type Thresholds } from "../training/thresholds.ts";
import { lockAthlete, RESCORE } from "./athletes.ts";
import { checkDate } from "./local-time.ts";
import { athleteRefusal } from "./refusals.ts";

const MOST_DAYS_AHEAD = 366;

function threshold(field: keyof Thresholds): z.ZodDefault<z.ZodNullable<z.ZodNumber>> {
  return z.number().min(THRESHOLD_LIMITS[field].min).max(THRESHOLD_LIMITS[field].max).nullable().default(null);
}

function rises(lower: number | null, higher: number | null): boolean {
  return lower === null || higher === null || lower < higher;
}

export const EnteredThresholds = z
  .strictObject({
    ftpW: threshold("ftpW"),
    restHr: threshold("restHr"),
    maxHr: threshold("maxHr"),
    thresholdHr: threshold("thresholdHr"),
    runPaceSPerKm: threshold("runPaceSPerKm"),
    swimPaceSPer100m: threshold("swimPaceSPer100m"),
  })
  .refine((values) => Object.values(values).some((value) => value !== null), asIssue(athleteRefusal("noThreshold")))
  .refine(({ restHr, maxHr }) => rises(restHr, maxHr), asIssue(athleteRefusal("restAboveMax")))
  .refine(
    ({ restHr, thresholdHr, maxHr }) => rises(restHr, thresholdHr) && rises(thresholdHr, maxHr),
    asIssue(athleteRefusal("thresholdNotBetween")),
  );

const readEntries = prepared((db, { athleteId }: { athleteId: string }) =>
  db.selectFrom("thresholds").select(["date", "entered"]).where("athleteId", "=", athleteId).orderBy("date"),
);

/** Oldest first. */
export async function thresholdsOf(db: Queries, athleteId: string): Promise<DatedThresholds[]> {
  const rows = await readEntries(db, { athleteId });
  return rows.map(({ date, entered }) => ({ date, ...JSON.parse(entered) }));
}

/** Replaces the entry of one date, or removes it, and has the days that this changes scored again. */
export function setThresholds(
  deps: Platform,
  athleteId: string,
  date: string,
  values: Thresholds | null,
): Promise<void> {
  return deps.db.transact(async (tx) => {
    const { timeZone } = await lockAthlete(tx, athleteId);
    const before = await thresholdsOf(tx, athleteId);
    if (values) {
      checkDate("date", date, { now: deps.clock.now(), timeZone, mostDaysAhead: MOST_DAYS_AHEAD });
      checkHeartRates({ date, ...values }, before);
    } else if (!before.some((entry) => entry.date === date)) throw notFound("entry");
    await tx.deleteFrom("thresholds").where("athleteId", "=", athleteId).where("date", "=", date).execute();
    if (values)
      await tx
        .insertInto("thresholds")
        .values({ athleteId, date, entered: JSON.stringify(values) })
        .execute();

    const range = changedRange(before, await thresholdsOf(tx, athleteId));
    if (range) await enqueue(deps, tx, [RESCORE.job({ athleteId, ...range }, { athleteId, lane: "bulk" })]);
  });
}

/** From the lowest to the highest. */
const HEART_RATES = ["restHr", "thresholdHr", "maxHr"] as const;

/** A value carries on until a later entry replaces it, so it must agree with every other that it meets on the way. */
function checkHeartRates(entry: DatedThresholds, entries: DatedThresholds[]): void {
  const earlier = entries.filter(({ date }) => date < entry.date);
  const later = entries.filter(({ date }) => date > entry.date);
  for (const [rank, field] of HEART_RATES.entries()) {
    const ours = entry[field];
    if (ours === null) continue;
    const replacedOn = later.find((one) => one[field])?.date;
    const meanwhile = later.filter(({ date }) => replacedOn === undefined || date < replacedOn);
    for (const [otherRank, other] of HEART_RATES.entries()) {
      const carried = entry[other] ? [] : (earlier.findLast((one) => one[other]) ?? []);
      for (const { date, [other]: bpm } of [carried, meanwhile].flat()) {
        if (bpm === null || (otherRank < rank ? bpm < ours : bpm > ours)) continue;
        const lower = other === "restHr" ? "mustExceedRest" : "mustExceedThreshold";
        const higher = other === "maxHr" ? "mustBeUnderMax" : "mustBeUnderThreshold";
        throw athleteRefusal(otherRank < rank ? lower : higher, { field, bpm, date });
      }
    }
  }
}
