import { dateOf, type SimNight, standingNights } from "../core/night.ts";
import { DAY_MS } from "../core/wire.ts";

const BLANK = { ctl: 42, atl: 40, sleepSecs: null, hrv: null, hrvSDNN: null, restingHR: null, weight: null };

/** A row for every date, whether or not anything was measured. The last weight is carried forward, and marked. */
export function wellnessRows(uploads: SimNight[], first: string, last: string): object[] {
  const nights = new Map(standingNights(uploads, first, last).map((night) => [night.date, night]));
  const rows: object[] = [];
  let weight: number | null = null;
  for (let midnight = Date.parse(first); midnight <= Date.parse(last); midnight += DAY_MS) {
    const id = dateOf(midnight);
    const night = nights.get(id);
    weight = night?.weightKg ?? weight;
    const measured = night && { sleepSecs: night.sleepS, hrv: night.hrvMs, restingHR: night.restingHr };
    const updated = new Date(night?.uploadedAt ?? midnight).toISOString().replace("Z", "+00:00");
    rows.push({ id, updated, ...BLANK, ...measured, weight, tempWeight: !night?.weightKg, tempRestingHR: false });
  }
  return rows;
}
