import i18next from "i18next";
import type { ItemOf } from "../api/api.ts";
import type { Format } from "../format/format.ts";

type Amounts = Pick<ItemOf<"GET /v1/plans">, "durationS" | "distanceM" | "load" | "sport" | "estimated">;

export function planTargets({ durationS, distanceM, load, sport, estimated }: Amounts, format: Format): string[] {
  const about = (amount: Amounts["estimated"][number]): string => (estimated.includes(amount) ? "~" : "");
  return [
    durationS ? about("durationS") + format.duration(durationS) : [],
    distanceM ? about("distanceM") + format.distance(distanceM, sport) : [],
    load ? i18next.t("loadOf", { load: about("load") + format.number(load) }) : [],
  ].flat();
}
