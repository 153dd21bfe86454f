import { z } from "zod";
import { lineOfText } from "../athletes/athletes.ts";
import { LocalDate } from "../athletes/local-time.ts";
import { AMOUNT_LIMITS } from "../training/steps/scale.ts";
import { RepTally } from "../vocabulary/intervals.ts";
import { prose } from "../vocabulary/prose.ts";
import { Sending } from "../vocabulary/sending.ts";
import { SPORTS } from "../vocabulary/sport.ts";
import { MissingThreshold, Steps } from "../vocabulary/steps.ts";
import { PRESCRIPTION_FIELDS } from "./prescription.ts";

export const PlanSport = z.enum(SPORTS).exclude(["transition"]);

export const PlanInput = z.strictObject({
  date: LocalDate.describe("The athlete's local date."),
  sport: PlanSport,
  name: lineOfText(200).nullish(),
  notes: prose(4000).nullish(),
  durationS: z.number().min(1).max(AMOUNT_LIMITS.durationS).nullish(),
  distanceM: z.number().min(1).max(AMOUNT_LIMITS.distanceM).nullish(),
  load: z.number().min(1).max(AMOUNT_LIMITS.load).nullish(),
  ...PRESCRIPTION_FIELDS,
});
export type PlanInput = z.infer<typeof PlanInput>;

/** For a plan on an athlete's calendar, as against one in a library or a programme. */
export const OwnPlanInput = PlanInput.extend({
  externalId: lineOfText(200).nullish().describe("Your own id for it, unique among the athlete's plans."),
});
export type OwnPlanInput = z.infer<typeof OwnPlanInput>;

const amount = z.number().nullable();
const Compliance = z.enum(["onTarget", "under", "over", "farOff", "done"]);

const PlanLink = z.object({
  activityId: z.string(),
  manual: z.boolean(),
  status: Compliance,
  target: z
    .enum(["durationS", "distanceM", "load"])
    .nullable()
    .describe("The target that is furthest off or, if all are met, the first."),
  ratio: amount.describe("Done over planned."),
  reps: RepTally.nullish().describe(
    "For a plan with reps and a workout with a file. They then decide the status. Null while they are being judged.",
  ),
  repsKey: z.string().optional().describe("Changes with the steps, targets and file that `reps` is about."),
});
export type PlanLink = z.infer<typeof PlanLink>;

const PlanOrigin = z.object({
  assignmentId: z.string(),
  programmeId: z.string().nullable(),
  entryId: z.string().nullable().describe("The id of the programme's plan."),
  adjusted: z.boolean().describe("It was changed for this athlete alone, so a change for all passes it by."),
});
export type PlanOrigin = z.infer<typeof PlanOrigin>;

export const PlanView = z.object({
  id: z.string(),
  athleteId: z.string(),
  externalId: z.string().nullable().default(null),
  date: z.iso.date(),
  sport: z.enum(SPORTS),
  name: z.string().nullable(),
  notes: z.string().nullable(),
  durationS: amount,
  distanceM: amount,
  load: amount,
  workout: z.string().nullable().describe("The steps as text."),
  steps: Steps.nullable(),
  estimated: z
    .array(z.enum(["durationS", "distanceM", "load"]))
    .describe("Amounts that the steps leave open, and that rest on a typical pace or effort. They are not judged."),
  missing: z.array(MissingThreshold).describe("What the athlete lacks for the steps' targets."),
  sending: z.array(Sending).describe("One for each connection that the athlete has plans sent to."),
  origin: PlanOrigin.nullable()
    .default(null)
    .describe("Plans with the same `assignmentId` and `entryId` are one workout, given to several athletes."),
  link: PlanLink.nullable(),
  status: z.enum([...Compliance.options, "planned", "missed", "away", "cannotSync", "nothingUploaded"]),
});
export type PlanView = z.infer<typeof PlanView>;

/** Without its status, which moves with the date and with the health of a connection. */
export type StoredPlan = Omit<PlanView, "status">;
