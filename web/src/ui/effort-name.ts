import i18next from "i18next";
import type { ItemOf } from "../api/api.ts";
import type { Format } from "../format/format.ts";

export type Effort = ItemOf<"GET /v1/athletes/{id}/best-efforts">;

/** Its distance, or else its duration. Race distances keep their metric names in every country. */
export function effortName({ distanceM, durationS, sport }: Effort, format: Format): string {
  if (!distanceM) return format.duration(durationS);
  if (distanceM > 20_000) return i18next.t(distanceM > 40_000 ? "best.marathon" : "best.half");
  return distanceM < 1000 || sport === "swim" ? `${format.number(distanceM)} m` : `${distanceM / 1000} km`;
}
