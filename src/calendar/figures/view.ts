import { z } from "zod";
import type { TrainingDay } from "../../training/days.ts";
import type { RiskCode } from "../../training/risk.ts";
import { UNKNOWN_REASONS } from "../../training/unknown.ts";

const amount = z.number().nullable();

const Figure = z.enum([
  "load",
  "fitness",
  "fatigue",
  "form",
  "status",
  "ramp",
  "acwr",
  "monotony",
  "strain",
  "injuryRisk",
]);

const RISK_CODES = [
  "spike.longer",
  "spike.longerThanFloor",
  "spike.none",
  "spike.noRuns",
  "spike.tooFewKnownDays",
  "jump.above",
  "jump.below",
  "jump.level",
  "jump.noRatio",
  "monotony.high",
  "monotony.varied",
  "monotony.lightWeek",
  "monotony.noRatio",
  "monotony.emptyWeek",
  "injury.ongoing",
  "injury.ended",
  "injury.noRecord",
] as const satisfies RiskCode[];

const RiskPart = z.object({
  part: z.enum(["longRunSpike", "loadJump", "monotony", "previousInjury"]),
  assessed: z.boolean().describe("A part that is not assessed adds nothing, which does not mean that all is well."),
  input: amount,
  points: z.number(),
  maxPoints: z.number(),
  code: z.enum(RISK_CODES),
  params: z.record(z.string(), z.number()),
  text: z.string(),
});

const Missing = z.object({
  reason: z.enum(["noHistory", "shortHistory", "fewTrainingDays", "noRecentTraining", "emptyWeek", "unknownDay"]),
  daysNeeded: z.int().nullable(),
});

export const DayView = z
  .object({
    date: z.iso.date(),
    load: amount,
    fitness: amount,
    fatigue: amount,
    form: amount,
    status: z.enum(["overload", "productive", "neutral", "fresh", "detraining"]).nullable(),
    ramp: amount.describe("Fitness gained in the last seven days."),
    rampBand: z.enum(["falling", "steady", "steep"]).nullable(),
    acwr: amount,
    acwrBand: z.enum(["low", "steady", "raised", "spike"]).nullable(),
    monotony: amount,
    strain: amount,
    injuryRisk: z
      .object({
        score: z.int().nullable(),
        band: z.enum(["low", "moderate", "high"]).nullable(),
        parts: z.array(RiskPart),
      })
      .describe("It flags training patterns and does not predict injury. Null is not assessed, never low."),
    provisional: z.boolean().describe("History is under 42 days long."),
    projected: z.boolean().describe("It counts plans as if they were done."),
    missing: z.partialRecord(Figure, Missing).describe("Why each null figure is null."),
    unknown: z.enum(UNKNOWN_REASONS).nullable().describe("Why workouts of this day may be missing."),
    incomplete: z
      .array(Figure)
      .describe("The figures that span unknown days. A warning stands, and an all-clear does not."),
  })
  .meta({ id: "TrainingDay" });
export type DayView = z.infer<typeof DayView>;

export const Credits = z
  .array(z.object({ provider: z.string(), text: z.string() }))
  .describe("Providers' terms require these beside the figures.");
export type Credits = z.infer<typeof Credits>;

export function dayView(day: TrainingDay): DayView {
  const parts = day.injuryRisk.parts.map((part) => ({
    ...part,
    input: rounded(part.input, 3),
    points: rounded(part.points, 2),
  }));
  return {
    ...day,
    load: rounded(day.load, 2),
    fitness: rounded(day.fitness, 2),
    fatigue: rounded(day.fatigue, 2),
    form: rounded(day.form, 2),
    ramp: rounded(day.ramp, 2),
    acwr: rounded(day.acwr, 3),
    monotony: rounded(day.monotony, 3),
    strain: rounded(day.strain, 2),
    injuryRisk: { ...day.injuryRisk, parts },
  };
}

export function rounded<Value extends number | null>(value: Value, places: number): number | Extract<Value, null>;
export function rounded(value: number | null, places: number): number | null {
  // Adding 0 turns -0 into 0.
  return value === null ? null : Math.round(value * 10 ** places) / 10 ** places + 0;
}
