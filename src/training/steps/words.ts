import type { TargetWord, ZonedMeasure } from "../../vocabulary/step-terms.ts";
import type { Target } from "../../vocabulary/steps.ts";

type Percents = Partial<Record<ZonedMeasure | "swimPace", [low: number, high: number]>>;

/**
 * What each word asks for, in percent of threshold. Threshold pace is what a runner can race for an hour, and the
 * race paces follow from it by Riegel's rule. A word goes by feel in a measure that it has no range for: heart rate is
 * too slow to guide a short effort.
 */
export const WORD_PERCENTS: Record<TargetWord, Percents> = {
  walk: {},
  jog: {},
  recovery: { pace: [62, 76], swimPace: [70, 85], power: [40, 55], heartRate: [60, 80] },
  easy: { pace: [70, 85], swimPace: [78, 92], power: [50, 72], heartRate: [68, 88] },
  steady: { pace: [83, 90], swimPace: [90, 96], power: [68, 80], heartRate: [85, 92] },
  marathon: { pace: [90, 94], heartRate: [89, 95] },
  tempo: { pace: [92, 98], swimPace: [94, 98], power: [76, 90], heartRate: [90, 96] },
  sweetSpot: { pace: [94, 98], power: [88, 94], heartRate: [92, 98] },
  halfMarathon: { pace: [95, 99], heartRate: [94, 99] },
  threshold: { pace: [98, 102], swimPace: [98, 102], power: [95, 105], heartRate: [95, 102] },
  css: { swimPace: [98, 102] },
  "10k": { pace: [100, 104] },
  hard: {},
  "5k": { pace: [104, 108] },
  "3k": { pace: [107, 112] },
  vo2max: { pace: [106, 112], swimPace: [103, 108], power: [106, 120] },
  mile: { pace: [112, 118] },
  strides: {},
  sprint: {},
};

const RACE_WORDS: TargetWord[] = ["marathon", "halfMarathon", "10k", "5k", "3k", "mile"];
const PACE_WORDS: TargetWord[] = [...RACE_WORDS, "threshold", "css"];
/** The threshold speed that the table's race paces are for: that of 10 km in 45 minutes. */
const TABLE_MPS = 3.64;
const RIEGEL = 0.06;

/** A faster runner ends a race sooner, and so holds a higher share of threshold. The factor is the same at any distance. */
export function raceFactor(word: TargetWord, thresholdMps: number): number {
  return RACE_WORDS.includes(word) ? (thresholdMps / TABLE_MPS) ** RIEGEL : 1;
}

/** It names one pace, which an offset can be added to. */
export function isPaceWord(target: Target): target is Extract<Target, { by: "word" }> {
  return target.by === "word" && PACE_WORDS.includes(target.word);
}
