type RiskBand = "low" | "moderate" | "high";

export type RiskCode =
  | "spike.longer"
  | "spike.longerThanFloor"
  | "spike.none"
  | "spike.noRuns"
  | "spike.tooFewKnownDays"
  | "jump.above"
  | "jump.below"
  | "jump.level"
  | "jump.noRatio"
  | "monotony.high"
  | "monotony.varied"
  | "monotony.lightWeek"
  | "monotony.noRatio"
  | "monotony.emptyWeek"
  | "injury.ongoing"
  | "injury.ended"
  | "injury.noRecord";

interface RiskPart {
  part: "longRunSpike" | "loadJump" | "monotony" | "previousInjury";
  /** False if the part could not be worked out. It then adds nothing, which does not mean that all is well. */
  assessed: boolean;
  input: number | null;
  points: number;
  maxPoints: number;
  /** `code` and `params` (metres, days, whole percents) say what `text` says, for translation. */
  code: RiskCode;
  params: Record<string, number>;
  text: string;
}

/** It flags training patterns. It is not a probability, and low does not mean safe. */
export interface InjuryRisk {
  score: number | null;
  band: RiskBand | null;
  parts: RiskPart[];
}

export interface RecentRun {
  daysAgo: number;
  distanceM: number;
  /** The longest run of the 30 days before its day: 0 if there was none, null if too few of them are known. */
  previousLongestM: number | null;
}

export interface RiskInputs {
  /** The longest run of each of the last seven days that had one. */
  runs: readonly RecentRun[];
  acwr: number | null;
  monotony: number | null;
  /** Since the last injury ended: null if none was ever reported. */
  daysSinceInjury: number | "ongoing" | null;
}

type Curve = readonly (readonly [input: number, points: number])[];

// biome-ignore format: a curve reads best on one line
const CURVES: Record<RiskPart["part"], Curve> = {
  longRunSpike: [[1.1, 0], [1.2, 20], [2, 40]],
  loadJump: [[1.3, 0], [1.5, 15], [2, 25]],
  monotony: [[1.5, 0], [2.5, 10]],
  previousInjury: [[90, 25], [365, 0]],
};
const MAX_POINTS = { longRunSpike: 40, loadJump: 25, monotony: 10, previousInjury: 25 };

/** Without a floor, a jog after a month off would be an endless jump. */
const SHORTEST_BASELINE_M = 3000;

export function injuryRisk({ runs, acwr, monotony, daysSinceInjury }: RiskInputs): InjuryRisk {
  const parts = [spikePart(runs), jumpPart(acwr), monotonyPart(monotony, acwr), injuryPart(daysSinceInjury)];
  // The nudge keeps a sum of exactly one half from being rounded down by floating-point error.
  const score = Math.round(parts.reduce((sum, { points }) => sum + points, 1e-9));
  return { score, band: score >= 40 ? "high" : score >= 20 ? "moderate" : "low", parts };
}

function spikePart(runs: readonly RecentRun[]): RiskPart {
  let worst: { run: RecentRun; baselineM: number; ratio: number; points: number } | undefined;
  for (const run of runs) {
    if (run.previousLongestM === null) continue;
    const baselineM = Math.max(SHORTEST_BASELINE_M, run.previousLongestM);
    const ratio = run.distanceM / baselineM;
    const points = pointsOn(CURVES.longRunSpike, ratio) * (1 - run.daysAgo / 7);
    if (!worst || points > worst.points || (points === worst.points && ratio > worst.ratio)) {
      worst = { run, baselineM, ratio, points };
    }
  }
  if (!worst) {
    return runs.length === 0
      ? notAssessed("longRunSpike", "spike.noRuns", "no runs in the past 7 days")
      : notAssessed(
          "longRunSpike",
          "spike.tooFewKnownDays",
          "too few of the 30 days before this week's runs are known",
        );
  }

  const { run, baselineM, ratio, points } = worst;
  const percent = Math.round((ratio - 1) * 100);
  const params = { distanceM: run.distanceM, baselineM, percent, daysAgo: run.daysAgo };
  const longer = `${Math.round(run.distanceM / 100) / 10} km is ${percent}% longer than`;
  const [code, text]: [RiskCode, string] =
    points === 0
      ? ["spike.none", "No run this week was over 10% longer than your longest of the 30 days before it."]
      : baselineM === run.previousLongestM
        ? ["spike.longer", `${longer} your longest run of the 30 days before it.`]
        : ["spike.longerThanFloor", `${longer} 3 km, and you ran less than that at a time in the 30 days before it.`];
  return assessed("longRunSpike", ratio, points, { code, params, text });
}

function jumpPart(acwr: number | null): RiskPart {
  if (acwr === null) return notAssessed("loadJump", "jump.noRatio", NO_RATIO);
  const percent = Math.round(Math.abs(acwr - 1) * 100);
  const side = percent === 0 ? "level" : acwr > 1 ? "above" : "below";
  return assessed("loadJump", acwr, pointsOn(CURVES.loadJump, acwr), {
    code: `jump.${side}`,
    params: { percent },
    text: `Your load of the past 7 days is ${side === "level" ? "level with" : `${percent}% ${side}`} your 4-week average.`,
  });
}

const NO_RATIO = "too few training days in the past 4 weeks";

function monotonyPart(monotony: number | null, acwr: number | null): RiskPart {
  if (acwr === null) return notAssessed("monotony", "monotony.noRatio", NO_RATIO);
  if (monotony === null) return notAssessed("monotony", "monotony.emptyWeek", "no training in the past 7 days");
  // A week that repeats the last three has a ratio of 1, give or take floating-point error.
  const light = acwr < 1 - 1e-9;
  const points = light ? 0 : pointsOn(CURVES.monotony, monotony);
  const [code, text]: [RiskCode, string] = light
    ? ["monotony.lightWeek", "This week was lighter than usual, so sameness from day to day does not count."]
    : points > 0
      ? ["monotony.high", "Your past 7 days were much alike, with little change between hard and easy."]
      : ["monotony.varied", "Your past 7 days mixed harder and easier days."];
  return assessed("monotony", monotony, points, { code, params: {}, text });
}

function injuryPart(since: RiskInputs["daysSinceInjury"]): RiskPart {
  if (since === null) return notAssessed("previousInjury", "injury.noRecord", "no injury is on record");
  const days = since === "ongoing" ? 0 : since;
  const ago = days === 0 ? "today" : days === 1 ? "yesterday" : `${days} days ago`;
  return assessed(
    "previousInjury",
    days,
    pointsOn(CURVES.previousInjury, days),
    since === "ongoing"
      ? { code: "injury.ongoing", params: {}, text: "You have an injury that has not ended." }
      : { code: "injury.ended", params: { days }, text: `Your last injury ended ${ago}.` },
  );
}

type Wording = Pick<RiskPart, "code" | "params" | "text">;

function assessed(part: RiskPart["part"], input: number, points: number, { code, params, text }: Wording): RiskPart {
  return { part, assessed: true, input, points, maxPoints: MAX_POINTS[part], code, params, text };
}

function notAssessed(part: RiskPart["part"], code: RiskCode, why: string): RiskPart {
  const text = `Not assessed: ${why}.`;
  return { part, assessed: false, input: null, points: 0, maxPoints: MAX_POINTS[part], code, params: {}, text };
}

/** Straight between the curve's points, and flat beyond its ends. */
function pointsOn(curve: Curve, input: number): number {
  let before: Curve[number] | undefined;
  for (const point of curve) {
    if (input <= point[0]) {
      return before ? before[1] + ((point[1] - before[1]) * (input - before[0])) / (point[0] - before[0]) : point[1];
    }
    before = point;
  }
  return before?.[1] ?? 0;
}
