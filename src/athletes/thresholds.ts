import { z } from "zod";
import { enqueue } from "../jobs/enqueue.ts";
import { jobKind } from "../jobs/job.ts";
import type { Queries } from "../platform/db/database.ts";
import { prepared } from "../platform/db/prepared.ts";
import type { Platform } from "../platform/platform.ts";
import { asIssue, notFound } from "../platform/refusal.ts";
import type { DateRange } from "../training/dates.ts";
import {
  changedRange,
  type DatedThresholds,
  EMPTY_ENTRY,
  type ResolvedThresholds,
  resolveThresholds,
  SPORT_HEART_RATES,
  THRESHOLD_LIMITS,
  type ThresholdEntry,
} from "../training/thresholds.ts";
import { ZONE_SETS } from "../training/zone-sets.ts";
import { STEP_LIMITS } from "../vocabulary/step-terms.ts";
import { type Athlete, lockAthlete, RESCORE } from "./athletes.ts";
import { checkDate } from "./local-time.ts";
import { athleteRefusal } from "./refusals.ts";

const MOST_DAYS_AHEAD = 366;
const THRESHOLD_HEART_RATES = ["thresholdHr", ...SPORT_HEART_RATES] as const;

/** Works out again the steps of the plans on these dates. */
export const REFIGURE_PLANS = jobKind<{ athleteId: string } & DateRange<string | null>>("refigurePlans");

function threshold(field: keyof typeof THRESHOLD_LIMITS): z.ZodDefault<z.ZodNullable<z.ZodNumber>> {
  return z.number().min(THRESHOLD_LIMITS[field].min).max(THRESHOLD_LIMITS[field].max).nullable().default(null);
}

function rises(lower: number | null, higher: number | null): boolean {
  return lower === null || higher === null || lower < higher;
}

const ZoneStarts = z
  .array(z.number().min(STEP_LIMITS.percent.min).max(STEP_LIMITS.percent.max))
  .min(2)
  .max(STEP_LIMITS.zone - 1)
  .refine(
    (starts) => starts.every((start, i) => rises(starts[i - 1] ?? null, start)),
    "Must rise from each to the next",
  );

export const Zones = z.partialRecord(z.enum(ZONE_SETS), ZoneStarts).meta({
  id: "Zones",
  description: "Where zone 2 and each later one start, in percent of threshold. For pace it is of the speed.",
});

export const EnteredThresholds = z
  .strictObject({
    ftpW: threshold("ftpW"),
    restHr: threshold("restHr"),
    maxHr: threshold("maxHr"),
    thresholdHr: threshold("thresholdHr"),
    runPaceSPerKm: threshold("runPaceSPerKm"),
    swimPaceSPer100m: threshold("swimPaceSPer100m"),
    runThresholdHr: threshold("runThresholdHr"),
    rideThresholdHr: threshold("rideThresholdHr"),
    swimThresholdHr: threshold("swimThresholdHr"),
    zones: Zones.refine((sets) => Object.keys(sets).length > 0, "Must hold a set of zones")
      .nullable()
      .default(null),
  })
  .refine((values) => Object.values(values).some((value) => value !== null), asIssue(athleteRefusal("noThreshold")))
  .refine(({ restHr, maxHr }) => rises(restHr, maxHr), asIssue(athleteRefusal("restAboveMax")))
  .refine(
    ({ restHr, maxHr, ...values }) =>
      THRESHOLD_HEART_RATES.every((field) => rises(restHr, values[field]) && rises(values[field], maxHr)),
    asIssue(athleteRefusal("thresholdNotBetween")),
  );

const readEntries = prepared((db, { athleteId }: { athleteId: string }) =>
  db.selectFrom("thresholds").select(["date", "entered"]).where("athleteId", "=", athleteId).orderBy("date"),
);

/** Oldest first. */
export async function thresholdsOf(db: Queries, athleteId: string): Promise<DatedThresholds[]> {
  const rows = await readEntries(db, { athleteId });
  return rows.map(({ date, entered }) => ({ date, ...EMPTY_ENTRY, ...JSON.parse(entered) }));
}

/** What a plan's targets are resolved with: what people entered, and never what a device happened to be set to. */
export function thresholdsToPlanBy(
  { sex, birthYear }: Pick<Athlete, "sex" | "birthYear">,
  entered: readonly DatedThresholds[],
  date: string,
): ResolvedThresholds {
  return resolveThresholds({ entered, date, device: null, sex, birthYear });
}

/** Replaces the entry of one date, or removes it, and has the days that this changes scored again. */
export function setThresholds(
  deps: Platform,
  athleteId: string,
  date: string,
  values: Partial<ThresholdEntry> | null,
): Promise<void> {
  return deps.db.transact(async (tx) => {
    const { timeZone } = await lockAthlete(tx, athleteId);
    const before = await thresholdsOf(tx, athleteId);
    if (values) {
      checkDate("date", date, { now: deps.clock.now(), timeZone, mostDaysAhead: MOST_DAYS_AHEAD });
      for (const field of THRESHOLD_HEART_RATES) checkHeartRates({ date, ...EMPTY_ENTRY, ...values }, before, field);
    } else if (!before.some((entry) => entry.date === date)) throw notFound("entry");
    await tx.deleteFrom("thresholds").where("athleteId", "=", athleteId).where("date", "=", date).execute();
    if (values)
      await tx
        .insertInto("thresholds")
        .values({ athleteId, date, entered: JSON.stringify(values) })
        .execute();

    const range = changedRange(before, await thresholdsOf(tx, athleteId));
    if (!range) return;
    const jobs = [RESCORE.job({ athleteId, ...range }, { athleteId, lane: "bulk" })];
    const structured = tx
      .selectFrom("plans")
      .select("id")
      .where("athleteId", "=", athleteId)
      .where("steps", "is not", null);
    // Live, since tomorrow's targets must not wait for years of history to be imported.
    if (await structured.limit(1).executeTakeFirst()) {
      jobs.push(REFIGURE_PLANS.job({ athleteId, ...range }, { athleteId, lane: "live" }));
    }
    await enqueue(deps, tx, jobs);
  });
}

/** A value carries on until a later entry replaces it, so it must agree with every other that it meets on the way. */
function checkHeartRates(
  entry: DatedThresholds,
  entries: DatedThresholds[],
  threshold: (typeof THRESHOLD_HEART_RATES)[number],
): void {
  const rising = ["restHr", threshold, "maxHr"] as const;
  const earlier = entries.filter(({ date }) => date < entry.date);
  const later = entries.filter(({ date }) => date > entry.date);
  for (const [rank, field] of rising.entries()) {
    const ours = entry[field];
    if (ours === null) continue;
    const replacedOn = later.find((one) => one[field])?.date;
    const meanwhile = later.filter(({ date }) => replacedOn === undefined || date < replacedOn);
    for (const [otherRank, other] of rising.entries()) {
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
