import type { ItemOf } from "../api/api.ts";
import type { Format } from "../format/format.ts";

export type Race = Omit<ItemOf<"GET /v1/races">, "version">;
export type Mark = Omit<ItemOf<"GET /v1/marks">, "version">;

/** Whom and when a new race or mark is for. */
export interface Opening {
  athleteIds: string[];
  date: string;
}

export function covers({ startDate, endDate }: Mark, date: string): boolean {
  return startDate <= date && date <= endDate;
}

/** The time with the pace that it takes. */
export function timeAndPace(
  { sport, distanceM }: Pick<Race, "sport" | "distanceM">,
  seconds: number,
  format: Format,
): string {
  const pace = distanceM && sport !== "multisport" ? ` (${format.pace(distanceM / seconds, sport)})` : "";
  return format.clock(seconds) + pace;
}
