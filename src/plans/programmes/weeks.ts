import { estimatePlan } from "../../training/projection.ts";
import { hasAmounts } from "../../training/steps/flatten.ts";
import { stretchesOf, totalsOf } from "../../training/steps/totals.ts";
import { NO_THRESHOLDS } from "../../training/thresholds.ts";
import { lengthOf } from "./contents.ts";
import type { Contents, PlanEntry, ProgrammeSummary, Week } from "./view.ts";

/** What each week comes to for a typical athlete. */
export function weeksOf(contents: Contents): Pick<ProgrammeSummary, "weeks" | "mainSport"> {
  const plans = contents.plans.map((plan) => {
    const { steps, sport } = plan;
    const stated = steps && hasAmounts(steps) ? totalsOf(stretchesOf(steps, sport, NO_THRESHOLDS), sport) : plan;
    return { ...plan, ...estimatePlan({ ...stated, sport }, []) };
  });
  const weeks = Array.from({ length: Math.ceil(lengthOf(contents) / 7) }, (_, week) => {
    const own = plans.filter(({ day }) => Math.ceil(day / 7) === week + 1);
    return { ...volumeOf(own), sports: bySport(own) };
  });
  return { weeks, mainSport: bySport(plans)[0]?.sport ?? null };
}

/** The one that takes the most time comes first. */
function bySport(plans: PlanEntry[]): Week["sports"] {
  return [...new Set(plans.map(({ sport }) => sport))]
    .map((sport) => ({ sport, ...volumeOf(plans.filter((plan) => plan.sport === sport)) }))
    .sort((one, other) => other.durationS - one.durationS);
}

function volumeOf(plans: PlanEntry[]): Omit<Week, "sports"> {
  const sum = (amount: "durationS" | "distanceM" | "load"): number =>
    Math.round(plans.reduce((all, plan) => all + (plan[amount] ?? 0), 0));
  return { count: plans.length, durationS: sum("durationS"), distanceM: sum("distanceM"), load: sum("load") };
}
