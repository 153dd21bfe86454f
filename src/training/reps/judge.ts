import type { Interval } from "../../vocabulary/intervals.ts";
import type { ResolvedStep } from "../../vocabulary/steps.ts";
import { flatFactor } from "../track.ts";
import { BRIEFEST_S, type Piece, shareDone } from "./pieces.ts";
import type { Done, Gauge, Timeline } from "./timeline.ts";

export type Judgement = Pick<Interval, "result" | "verdict" | "why">;

export interface Evidence {
  leg: Done;
  timeline: Timeline;
  /** The edges come from the samples, and may be a few seconds out. */
  isRough: boolean;
}

/** Shares of a step's length. */
const SKIPPED_UNDER = 0.1;
const SHORT_UNDER = { exact: 0.9, rough: 0.8 };
/** A result may lie this share outside its range: a second in a kilometre is rounding. */
const SLACK = { exact: 0.005, rough: 0.015 };
/** Heart rate takes a minute to answer a change of effort, and up to three to settle. */
const HEART = { answersS: 60, briefestS: 90, settledS: 180 };
/** Over less than this, the error of a position is more than a pace's range is wide. */
const BRIEFEST_PACE_S = 20;
/** An altimeter drifts enough to make up any gentler grade. */
const LEAST_HILL = 0.015;

/** A step's cadence is its target only if it has no other. */
export function targetOf({ range, cadence, missing }: ResolvedStep): Interval["target"] {
  if (range && range.measure !== "effort") return { ...range, measure: range.measure };
  return cadence && !missing ? { measure: "cadence", ...cadence } : null;
}

export function judge(step: ResolvedStep, piece: Piece, evidence: Evidence): Judgement {
  const edges = evidence.isRough ? "rough" : "exact";
  const target = targetOf(step);
  const result = target && resultOf(target, piece, evidence);
  const said = (verdict: Interval["verdict"]): Judgement => ({ result, verdict, why: null });
  const unknown = (why: Interval["why"]): Judgement => ({ result, verdict: "unknown", why });

  const share = shareDone(step.end, piece);
  if (share === null ? piece.activeS < BRIEFEST_S : share < SKIPPED_UNDER) return { ...said("skipped"), result: null };
  if (share !== null && share < SHORT_UNDER[edges]) return said("short");
  if (!target) return step.missing ? unknown("noThreshold") : said("done");
  if (result === null) return unknown("noData");

  const { measure, low, high } = target;
  const verdict = verdictOn(result, target, evidence);
  if (measure === "pace" && evidence.leg.sport !== "swim") {
    if (evidence.leg.indoor && verdict !== "onTarget") return unknown("indoors");
    if (piece.activeS < BRIEFEST_PACE_S) return unknown("tooBrief");
    const grade = (evidence.timeline.mean("climb", piece) ?? 0) / result;
    const onFlat = result * flatFactor(grade);
    const isExplained = verdict === "under" ? onFlat >= low : verdict === "over" && onFlat <= high;
    if (isExplained && Math.abs(grade) >= LEAST_HILL) return unknown("hill");
  }
  if (measure === "heartRate") {
    const mayBeLag = verdict === (step.kind === "work" ? "under" : "over") && piece.activeS < HEART.settledS;
    if (mayBeLag || piece.activeS < HEART.briefestS) return unknown("heartRateLag");
  }
  return said(verdict);
}

/** For a step that asks for a cadence beside its target. Null if it does not, or if it was not done. */
export function judgeCadence(step: ResolvedStep, piece: Piece, evidence: Evidence): Interval["cadence"] {
  if (!step.cadence || targetOf(step)?.measure === "cadence") return null;
  const result = resultOf({ measure: "cadence", ...step.cadence }, piece, evidence);
  return { ...step.cadence, result, verdict: result === null ? "unknown" : verdictOn(result, step.cadence, evidence) };
}

function verdictOn(
  result: number,
  { low, high }: { low: number; high: number },
  { isRough }: Evidence,
): "under" | "over" | "onTarget" {
  const slack = isRough ? SLACK.rough : SLACK.exact;
  return result < low * (1 - slack) ? "under" : result > high * (1 + slack) ? "over" : "onTarget";
}

function resultOf({ measure, low }: NonNullable<Interval["target"]>, piece: Piece, evidence: Evidence): number | null {
  const value = reading(measure, piece, evidence.timeline);
  // A watch counts the steps of one foot. Nobody means a hundred and twenty of those.
  const countsBothFeet = measure === "cadence" && evidence.leg.sport !== "ride" && low >= 120;
  return value && countsBothFeet ? 2 * value : value;
}

export function reading(gauge: Gauge, piece: Piece, timeline: Timeline): number | null {
  const { from, to, activeS, distanceM } = piece;
  if (gauge === "pace") return distanceM ? distanceM / activeS : null;
  if (gauge === "power") return piece.avgPowerW;
  if (gauge === "cadence") return timeline.mean(gauge, piece);
  const settlingS = Math.min(2 * HEART.answersS, Math.max(HEART.answersS, (to - from) >> 1));
  return to - from > settlingS ? timeline.mean(gauge, { from: from + settlingS, to }) : piece.avgHr;
}
