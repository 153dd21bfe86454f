import i18next from "i18next";
import type { Format } from "../format/format.ts";
import type { Plan } from "./plan-editor.tsx";

type Amounts = Pick<Plan, "durationS" | "distanceM" | "load" | "sport" | "estimated">;

export function planTargets({ durationS, distanceM, load, sport, estimated }: Amounts, format: Format): string[] {
  const about = (amount: Plan["estimated"][number]): string => (estimated.includes(amount) ? "~" : "");
  return [
    durationS ? about("durationS") + format.duration(durationS) : [],
    distanceM ? about("distanceM") + format.distance(distanceM, sport) : [],
    load ? i18next.t("loadOf", { load: about("load") + format.number(load) }) : [],
  ].flat();
}
