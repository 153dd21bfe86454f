import { type DoneWorkout, type ManualLink, type Plan, pairPlans } from "../training/plans.ts";
import { flattenSteps, hasAmounts } from "../training/steps/flatten.ts";
import type { ActivityView } from "../vocabulary/activity.ts";
import type { Sport } from "../vocabulary/sport.ts";
import type { PlanLink, StoredPlan } from "./view.ts";

type Piece = DoneWorkout & { activityId: string };

/** What an activity did in each of its sports, so that a brick can meet both a planned ride and a planned run. */
function piecesOf({ id, localDate, startTime, legs }: ActivityView): Piece[] {
  const sports = new Set<Sport>(legs.map((leg) => leg.sport));
  if (sports.size > 1) sports.delete("transition");
  return [...sports].map((sport) => {
    const total = (field: "activeS" | "distanceM" | "load"): number | null => {
      const known = legs.flatMap((leg) => (leg.sport === sport ? (leg[field] ?? []) : []));
      return known.length === 0 ? null : known.reduce((sum, value) => sum + value);
    };
    const amounts = { durationS: total("activeS"), distanceM: total("distanceM"), load: total("load") };
    return {
      id: `${id} ${sport}`,
      activityId: id,
      date: localDate,
      sport,
      startTime: Date.parse(startTime),
      ...amounts,
    };
  });
}

/** An estimate is no target. Nor is the load of steps, whose own targets say more exactly how hard to go. */
function withFirmAmounts(plan: StoredPlan): Plan {
  if (!plan.steps || !hasAmounts(plan.steps)) return plan;
  const firm = (amount: "durationS" | "distanceM"): number | null =>
    plan.estimated.includes(amount) ? null : plan[amount];
  // Of a workout that is all in minutes, the distance is only where those should lead, and the other way round.
  const ends = new Set(flattenSteps(plan.steps).flatMap(({ step }) => (step.kind === "rest" ? [] : step.end.by)));
  return {
    ...plan,
    likelyS: plan.durationS,
    durationS: ends.has("time") ? firm("durationS") : null,
    distanceM: ends.has("distance") ? firm("distanceM") : null,
    load: null,
  };
}

/** The link of each plan that has one, by the plan's id. `byHand` is oldest first. */
export function linksOf(plans: StoredPlan[], activities: ActivityView[], byHand: ManualLink[]): Map<string, PlanLink> {
  const pieces = activities.flatMap(piecesOf);
  const manual = byHand.flatMap((link) => {
    const sport = plans.find(({ id }) => id === link.planId)?.sport;
    const within = pieces.filter(({ activityId }) => activityId === link.activityId);
    const piece = within.find((one) => one.sport === sport) ?? within[0];
    return piece ? { ...link, activityId: piece.id } : [];
  });

  const links = new Map<string, PlanLink>();
  for (const pair of pairPlans(plans.map(withFirmAmounts), pieces, manual)) {
    const piece = pieces.find(({ id }) => id === pair.activityId);
    if (piece) links.set(pair.planId, { activityId: piece.activityId, manual: pair.manual, ...pair.compliance });
  }
  return links;
}
