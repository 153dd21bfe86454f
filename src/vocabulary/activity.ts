import { z } from "zod";
import { CURVE_KINDS } from "./bests.ts";
import { KINDS, SPORTS } from "./sport.ts";
import { storedReader } from "./stored.ts";

const amount = z.number().nullable();

const totals = {
  startTime: z.iso.datetime(),
  elapsedS: amount,
  activeS: amount.describe("With pauses left out."),
  movingS: amount.describe("The active time without standing still, or without rests at the wall."),
  distanceM: amount,
  ascentM: amount,
  descentM: amount,
  avgHr: amount,
  maxHr: amount,
  avgPowerW: amount,
  weightedPowerW: amount,
  avgCadence: amount.describe("Turns of the pedals, strokes, or strides of two steps each, in a minute."),
  calories: amount.describe("Kilocalories."),
};

const sportDetail = {
  kind: z.enum(KINDS).nullable().describe("Which kind of the sport, if that is known."),
  sportInferred: z
    .boolean()
    .default(false)
    .describe("Nothing named the sport: it was told from speed, cadence and power."),
};

const LoadMethod = z.enum(["power", "pace", "swimPace", "heartRate", "rpe", "duration", "stated"]);

export const ThresholdView = z.object({
  value: z.number(),
  source: z.enum(["entered", "device", "age", "derived", "default"]),
});

const Scoring = z.object({
  intensity: amount,
  basis: z.enum(["samples", "summary"]).nullable(),
  inputs: z.record(z.string(), z.number()),
  thresholds: z.record(z.string(), ThresholdView.nullable()),
  assumed: z.boolean().describe("A threshold was not entered by a person."),
  passedOver: z.array(
    z.object({
      method: LoadMethod.exclude(["stated"]),
      reason: z.enum(["noData", "noThreshold", "indoor", "lowCoverage", "implausible"]),
    }),
  ),
});

const LegView = z
  .object({
    sport: z.enum(SPORTS),
    ...sportDetail,
    indoor: z.boolean(),
    ...totals,
    derived: z.array(z.string()).describe("Totals worked out from samples, the device's being missing or impossible."),
    load: amount,
    loadMethod: LoadMethod.nullable(),
    scoring: Scoring,
    recordingId: z.string().describe("The recording that counts for this leg."),
    recordingLeg: z.int().describe("Which of that recording's legs it is, from 0."),
  })
  .meta({ id: "Leg" });
export type LegView = z.infer<typeof LegView>;

const RecordingView = z
  .object({
    id: z.string(),
    source: z.string().describe("A provider's name, `upload`, `manual`, or an app's own word."),
    sourceId: z.string(),
    device: z.string().nullable(),
    startTime: z.iso.datetime(),
    activeS: amount,
    distanceM: amount,
    format: z.string().nullable(),
    originals: z.array(z.object({ sha256: z.string(), bytes: z.int() })),
    fileMissing: z.string().nullable().describe("Why the summary stands without its file."),
    damaged: z.boolean(),
    warnings: z.array(z.string()),
    counts: z.boolean().describe("It is the best recording of at least one leg."),
    picked: z.boolean(),
    attribution: z
      .object({
        text: z.string(),
        link: z.object({ text: z.string(), url: z.string() }).nullable(),
        derivedText: z.string().nullable(),
      })
      .nullable()
      .describe("The provider's terms require this wherever the recording is shown."),
  })
  .meta({ id: "Recording" });
export type RecordingView = z.infer<typeof RecordingView>;

export const Exclusions = z
  .array(
    z.strictObject({
      kind: z.enum(CURVE_KINDS).describe("`speed` also stands for the best times over a distance."),
      upToS: z.number().positive().nullable().describe("Efforts that lasted this long or less. Null is all of them."),
    }),
  )
  .max(CURVE_KINDS.length)
  .describe("Efforts that a person has called false. They set no record, and count in no curve or suggestion.");

export const ActivityView = z.object({
  id: z.string(),
  athleteId: z.string(),
  name: z.string().nullable().describe("Null unless a person or the source gave one."),
  description: z.string().nullable(),
  sport: z.enum([...SPORTS, "multisport"]),
  ...sportDetail,
  localDate: z.iso.date(),
  utcOffsetS: z.int(),
  ...totals,
  load: amount,
  loadMethod: LoadMethod.nullable().describe("Of the leg with the most load."),
  rpe: amount.describe("Perceived effort, from 0 to 10."),
  feel: amount.describe("From 1, very weak, to 5, very strong."),
  outline: z
    .string()
    .nullable()
    .describe("The route's shape, as the `points` of an SVG polyline in a square of 100. It holds no position."),
  intensityProfile: z
    .array(z.number())
    .nullable()
    .describe("The zone of each of 32 equal slices of the active time: 2.5 is the middle of zone 2."),
  excludedBests: Exclusions.default([]),
  deleted: z.boolean(),
  legs: z.array(LegView),
  recordings: z.array(RecordingView),
});
export type ActivityView = z.infer<typeof ActivityView>;

export const readActivity = storedReader(ActivityView);
