import { z } from "zod";
import { byAthlete } from "../athletes/by-athlete.ts";
import type { Queries } from "../platform/db/database.ts";
import type { DateRange } from "../training/dates.ts";
import { MEASURES, METHODS, type Quantity } from "../vocabulary/recovery.ts";
import { type Recovery, shownOn } from "./choice.ts";
import { readRecovery } from "./series.ts";
import type { Looker } from "./sight.ts";

export const BaselineView = z
  .object({ source: z.string(), measure: z.enum(MEASURES), method: z.enum(METHODS) })
  .meta({ id: "ReadingSource", description: "Values compare only if all three are the same." });

const from = BaselineView.nullable();

export const NightValues = z.object({
  date: z.iso.date().describe("The local date of waking."),
  sleepS: z.number().nullable(),
  hrvMs: z.number().nullable().describe("RMSSD or SDNN: `sources.hrv.measure` says which."),
  restingHr: z.number().nullable(),
  weightKg: z.number().nullable().describe("Null too for someone with whom weight is not shared."),
  sources: z.object({ sleep: from, hrv: from, restingHr: from, weight: from }),
});
export type NightValues = z.infer<typeof NightValues>;

export const NightView = z.object({ id: z.string(), athleteId: z.string(), ...NightValues.shape });
export type NightView = z.infer<typeof NightView>;

/** A day as it is shown: one source's value for each quantity. */
export function nightOn(recovery: Recovery, date: string): NightValues {
  const shown = (quantity: Quantity) => {
    const series = shownOn(recovery[quantity], date);
    if (!series) return { value: null, from: null };
    const { values, ...from } = series;
    return { value: values.get(date) ?? null, from };
  };
  const [sleep, hrv, restingHr, weight] = [shown("sleep"), shown("hrv"), shown("restingHr"), shown("weight")];
  return {
    date,
    sleepS: sleep.value,
    hrvMs: hrv.value,
    restingHr: restingHr.value,
    weightKg: weight.value,
    sources: { sleep: sleep.from, hrv: hrv.from, restingHr: restingHr.from, weight: weight.from },
  };
}

export function isEmpty({ sources }: NightValues): boolean {
  return Object.values(sources).every((source) => source === null);
}

export function rangeOf(dates: string[]): DateRange {
  const sorted = dates.toSorted();
  return { from: sorted[0] ?? "", to: sorted.at(-1) ?? "" };
}

/** Those of up to 500 of which the viewer sees anything. */
export async function nightsById(db: Queries, viewer: Looker, ids: string[]): Promise<NightView[]> {
  const rows = await db.selectFrom("nights").selectAll().where("id", "in", ids).execute();
  const nightsOf = byAthlete(rows);
  // Athletes who need the same dates, as after one night, share their queries.
  const byRange = new Map<string, { dates: DateRange; athletes: { id: string }[] }>();
  for (const id of new Set(rows.map(({ athleteId }) => athleteId))) {
    const dates = rangeOf(nightsOf(id).map(({ date }) => date));
    const group = byRange.get(dates.from + dates.to) ?? { dates, athletes: [] };
    group.athletes.push({ id });
    byRange.set(dates.from + dates.to, group);
  }

  const nights: NightView[] = [];
  for (const { dates, athletes } of byRange.values()) {
    for (const [athleteId, recovery] of await readRecovery(db, viewer, athletes, dates)) {
      nights.push(...nightsOf(athleteId).map(({ id, date }) => ({ id, athleteId, ...nightOn(recovery, date) })));
    }
  }
  return nights.filter((night) => !isEmpty(night));
}

export async function athleteOfNight(db: Queries, id: string): Promise<string | undefined> {
  return (await db.selectFrom("nights").select("athleteId").where("id", "=", id).executeTakeFirst())?.athleteId;
}
