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
      checkAgainstEarlier(
        values,
        before.filter((entry) => entry.date < date),
      );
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

/** A value that an entry leaves out carries on from an earlier one, so the two must agree. */
function checkAgainstEarlier(values: Thresholds, earlier: DatedThresholds[]): void {
  const carried = (field: keyof Thresholds): number | null =>
    values[field] ?? earlier.findLast((entry) => entry[field])?.[field] ?? null;
  const [restHr, maxHr] = [carried("restHr"), carried("maxHr")];
  if (maxHr && !rises(values.thresholdHr, maxHr)) {
    throw athleteRefusal("aboveEarlierMax", { field: "thresholdHr", maxHr });
  }
  if (!restHr || !maxHr || rises(restHr, maxHr)) return;
  if (values.restHr) throw athleteRefusal("aboveEarlierMax", { field: "restHr", maxHr });
  if (values.maxHr) throw athleteRefusal("belowEarlierRest", { restHr });
}
