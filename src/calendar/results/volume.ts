import { z } from "zod";
import { getAthlete } from "../../athletes/athletes.ts";
import { dateInZone } from "../../athletes/local-time.ts";
import { prepared } from "../../platform/db/prepared.ts";
import type { Platform } from "../../platform/platform.ts";
import { addDays, type DateRange, type Period, startOfPeriod } from "../../training/dates.ts";
import type { Amounts } from "../../training/plans.ts";
import { planEstimator } from "../../training/projection.ts";
import type { ZoneSeconds } from "../../training/zones.ts";
import { SPORTS, type Sport } from "../../vocabulary/sport.ts";
import { RECENT_DAYS } from "../figures/recent.ts";
import { rounded } from "../figures/view.ts";
import { calendarRefusal } from "../refusals.ts";
import { resultsWithin } from "./stored-results.ts";

const Totals = z.object({ count: z.int(), distanceM: z.number(), activeS: z.number(), load: z.number() });
type Totals = z.infer<typeof Totals>;

const seconds = z.array(z.int());

export const VolumeView = z
  .object({
    from: z.iso.date().describe("The period's first day. A week starts on Monday."),
    sport: z.enum(SPORTS).describe("Each leg of a multisport workout counts for its own."),
    ...Totals.shape,
    zones: z
      .object({ heartRate: seconds, power: seconds, pace: seconds })
      .describe("The seconds in each zone, from the first, by the thresholds of each workout's day."),
    planned: Totals.describe("What a plan leaves open is estimated from the last four weeks, as in a projection."),
  })
  .meta({ id: "Volume" });
type VolumeView = z.infer<typeof VolumeView>;

type Within = { athleteId: string; from: string; to: string };

const legsWithin = prepared((db, { athleteId, ...dates }: Within) =>
  resultsWithin(db, athleteId, dates)
    .select(["localDate", "sport", "distanceM", "activeS as durationS", "load", "zones"])
    .$narrowType<{ sport: Sport }>(),
);

const plansWithin = prepared((db, { athleteId, from, to }: Within) =>
  db
    .selectFrom("plans")
    .select(["date", "sport", "durationS", "distanceM", "load"])
    .where("athleteId", "=", athleteId)
    .where("date", ">=", from)
    .where("date", "<=", to)
    .$narrowType<{ sport: Sport }>(),
);

/** An item for each period and sport in which something was done or planned. Only days within the dates count. */
export async function volumeOf(
  { db, clock }: Platform,
  athleteId: string,
  { by, from = "0000", to = "9999-12-31" }: Partial<DateRange> & { by: Period },
): Promise<VolumeView[]> {
  if (to < from) throw calendarRefusal("rangeBackwards");
  const items = new Map<string, VolumeView>();
  const itemFor = (date: string, sport: Sport): VolumeView => {
    const start = startOfPeriod(date, by);
    const item = items.get(start + sport) ?? blank(start, sport);
    items.set(start + sport, item);
    return item;
  };

  for (const leg of await legsWithin(db, { athleteId, from, to })) {
    const item = itemFor(leg.localDate, leg.sport);
    add(item, leg);
    if (leg.zones) addZones(item.zones, JSON.parse(leg.zones));
  }

  const plans = await plansWithin(db, { athleteId, from, to });
  if (plans.length > 0) {
    const today = dateInZone(clock.now(), (await getAthlete(db, athleteId)).timeZone);
    const estimate = planEstimator(
      await legsWithin(db, { athleteId, from: addDays(today, 1 - RECENT_DAYS), to: today }),
    );
    for (const plan of plans) add(itemFor(plan.date, plan.sport).planned, estimate(plan));
  }

  for (const item of items.values()) for (const totals of [item, item.planned]) round(totals);
  return [...items.values()].sort((a, b) =>
    a.from === b.from ? SPORTS.indexOf(a.sport) - SPORTS.indexOf(b.sport) : a.from < b.from ? -1 : 1,
  );
}

function blank(from: string, sport: Sport): VolumeView {
  const nothing = { count: 0, distanceM: 0, activeS: 0, load: 0 };
  return { from, sport, ...nothing, zones: { heartRate: [], power: [], pace: [] }, planned: nothing };
}

function add(totals: Totals, { distanceM, durationS, load }: Amounts): void {
  totals.count++;
  totals.distanceM += distanceM ?? 0;
  totals.activeS += durationS ?? 0;
  totals.load += load ?? 0;
}

function addZones(sums: VolumeView["zones"], spent: ZoneSeconds): void {
  for (const measure of ["heartRate", "power", "pace"] as const) {
    const sum = sums[measure];
    spent[measure]?.forEach((seconds, zone) => {
      sum[zone] = (sum[zone] ?? 0) + seconds;
    });
  }
}

function round(totals: Totals): void {
  totals.distanceM = rounded(totals.distanceM, 2);
  totals.activeS = rounded(totals.activeS, 2);
  totals.load = rounded(totals.load, 2);
}
