import { z } from "zod";
import { getAthlete } from "../athletes/athletes.ts";
import { dateInZone, daysAsked } from "../athletes/local-time.ts";
import type { Platform } from "../platform/platform.ts";
import { addDays, type DateRange, daysBetween } from "../training/dates.ts";
import { LOOKBACK_DAYS, type Signal, type Standing, standingsOf } from "../training/recovery/normal.ts";
import { QUANTITIES } from "../vocabulary/recovery.ts";
import { checkInsOf } from "./check-ins/read.ts";
import { JudgedCheckIn, judgedAmong } from "./check-ins/view.ts";
import { type Baseline, countingOn, type Recovery, type Series } from "./choice.ts";
import { BaselineView, NightValues, nightOn } from "./night.ts";
import { recoveryRefusal } from "./refusals.ts";
import { readRecovery } from "./series.ts";
import { type Looker, requireSight } from "./sight.ts";

const MOST_DAYS = 4000;

const week = z.number().nullable().describe("The mean of the 7 days that end on the date. Null with under 3 nights.");
const bound = z.number().nullable().describe("Of the normal range, from the 28 days before that week.");
const judgement = {
  state: z.enum(["below", "within", "above", "unknown"]),
  lasting: z.enum(["drop", "rise"]).nullable().describe("Beyond the wider band, and not because of one night."),
  weekNights: z.int(),
  baselineNights: z.int(),
  baseline: BaselineView.nullable().describe("Whose nights these are. The day's own value may be another's."),
};

export const RecoveryDay = NightValues.extend({
  readings: z.array(z.object({ ...BaselineView.shape, value: z.number() })).describe("What every source says."),
  hrv: z.object({ weekMs: week, lowMs: bound, highMs: bound, ...judgement }),
  resting: z.object({ weekBpm: week, lowBpm: bound, highBpm: bound, ...judgement }),
  checkIn: JudgedCheckIn.nullable(),
}).meta({ id: "RecoveryDay" });
export type RecoveryDay = z.infer<typeof RecoveryDay>;

/** An item a day, and none for an athlete who has recovery off. */
export async function recoveryDays(
  { db, clock }: Platform,
  viewer: Looker,
  athleteId: string,
  asked: Partial<DateRange>,
): Promise<{ items: RecoveryDay[]; today: string }> {
  await requireSight(db, viewer, athleteId);
  const athlete = await getAthlete(db, athleteId);
  const today = dateInZone(clock.now(), athlete.timeZone);
  const { from, to } = daysAsked(asked, today);
  const length = daysBetween(from, to) + 1;
  if (length < 1 || length > MOST_DAYS) throw recoveryRefusal("badRecoveryRange", { mostDays: MOST_DAYS });

  const withPast = { from: addDays(from, -LOOKBACK_DAYS), to };
  const recovery = (await readRecovery(db, viewer, [athlete], withPast)).get(athleteId);
  if (!recovery) return { items: [], today };
  const dates = Array.from({ length }, (_, day) => addDays(from, day));
  const [dayOn, checkInOn] = [daysOf(recovery), judgedAmong(await checkInsOf(db, [athleteId], withPast))];
  return { items: dates.map((date) => ({ ...dayOn(date), checkIn: checkInOn(date) })), today };
}

export function daysOf(recovery: Recovery): (date: string) => Omit<RecoveryDay, "checkIn"> {
  const [hrvOn, restingOn] = [judge(recovery, "hrv"), judge(recovery, "restingHr")];
  const everySeries = QUANTITIES.flatMap((quantity) => recovery[quantity]);
  return (date) => {
    const [hrv, resting] = [hrvOn(date), restingOn(date)];
    return {
      ...nightOn(recovery, date),
      readings: everySeries.flatMap(({ values, ...baseline }) => {
        const value = values.get(date);
        return value === undefined ? [] : { ...baseline, value };
      }),
      hrv: { weekMs: tenths(hrv.week), lowMs: tenths(hrv.low), highMs: tenths(hrv.high), ...verdictOf(hrv) },
      resting: {
        weekBpm: tenths(resting.week),
        lowBpm: tenths(resting.low),
        highBpm: tenths(resting.high),
        ...verdictOf(resting),
      },
    };
  };
}

type Judged = Standing & { baseline: Baseline | null };

/** Each date's week against its normal, in the one series that counts on that date. */
function judge(recovery: Recovery, signal: Signal): (date: string) => Judged {
  const standings = new Map<Series | undefined, (date: string) => Standing>();
  return (date) => {
    const series = countingOn(recovery[signal], date);
    const nights = () => Array.from(series?.values ?? [], ([date, value]) => ({ date, value }));
    const standingOn = standings.get(series) ?? standingsOf(signal, nights());
    standings.set(series, standingOn);
    const baseline = series ? { source: series.source, measure: series.measure, method: series.method } : null;
    return { ...standingOn(date), baseline };
  };
}

function verdictOf({ state, lasting, weekNights, baselineNights, baseline }: Judged) {
  return { state, lasting, weekNights, baselineNights, baseline };
}

function tenths(value: number | null): number | null {
  return value === null ? null : Math.round(value * 10) / 10;
}
