import { SPORT_HEART_RATES } from "../../../../src/training/thresholds.ts";
import type { ThresholdField } from "../../activity/measures.ts";
import { api, type ItemOf } from "../../api/api.ts";

export type Entry = ItemOf<"GET /v1/athletes/{id}/thresholds">;

export const FIELDS: ThresholdField[] = [
  "maxHr",
  "thresholdHr",
  "restHr",
  "ftpW",
  "runPaceSPerKm",
  "swimPaceSPer100m",
  ...SPORT_HEART_RATES,
];

/** The API replaces a date's whole entry, so what was already entered for that date goes with the change. */
export async function amendEntry(id: string, date: string, change: Partial<Omit<Entry, "date">>): Promise<void> {
  const { items } = await api.call("GET /v1/athletes/{id}/thresholds", { params: { id } });
  const there = items.find((entry) => entry.date === date);
  const { date: _, ...entered } = there ?? { date };
  const zones = change.zones && { zones: { ...there?.zones, ...change.zones } };
  await api.call("PUT /v1/athletes/{id}/thresholds/{date}", {
    params: { id, date },
    body: { ...entered, ...change, ...zones },
  });
}
