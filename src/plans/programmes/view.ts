import { z } from "zod";
import { lineOfText } from "../../athletes/athletes.ts";
import { prose } from "../../vocabulary/prose.ts";
import { MarkInput } from "../marks/view.ts";
import { PlanInput, PlanSport, PlanView } from "../view.ts";

/** 53 weeks. */
export const MOST_DAYS = 371;
export const MOST_ENTRIES = 1000;

const entry = {
  id: lineOfText(100).optional().describe("Send it back, so that the athletes' plans follow this entry."),
  day: z.int().min(1).max(MOST_DAYS).describe("From 1."),
};
const MarkKind = z.enum(["rest", "note"]);

export const ProgrammeInput = z.strictObject({
  name: lineOfText(200),
  notes: prose(4000).nullish(),
  days: z.int().min(1).max(MOST_DAYS).optional().describe("Its length, if it goes on after its last entry."),
  firstWeekday: z
    .int()
    .min(1)
    .max(7)
    .optional()
    .describe("The weekday that day 1 is meant for. 1, Monday, by default."),
  plans: z
    .array(PlanInput.omit({ date: true }).extend(entry))
    .max(MOST_ENTRIES)
    .optional(),
  marks: z
    .array(z.strictObject({ ...entry, kind: MarkKind, text: MarkInput.shape.text }))
    .max(MOST_ENTRIES)
    .optional()
    .describe("Rest days and notes."),
});
export type ProgrammeInput = z.infer<typeof ProgrammeInput>;

const stored = { id: z.string(), day: z.int() };
const PlanEntry = PlanView.pick({
  name: true,
  notes: true,
  durationS: true,
  distanceM: true,
  load: true,
  workout: true,
  steps: true,
}).extend({ ...stored, sport: PlanSport });
export type PlanEntry = z.infer<typeof PlanEntry>;

const MarkEntry = z.object({ ...stored, kind: MarkKind, text: z.string().nullable() });
export type MarkEntry = z.infer<typeof MarkEntry>;

/** As it is stored. Entries are in the order of their days, and have no amounts where their steps give them. */
export interface Contents {
  name: string;
  notes: string | null;
  /** Null where it ends with its last entry. */
  days: number | null;
  /** Monday if absent. */
  firstWeekday?: number;
  plans: PlanEntry[];
  marks: MarkEntry[];
}

const volume = { count: z.int(), durationS: z.number(), distanceM: z.number(), load: z.number() };
const Week = z.object({ ...volume, sports: z.array(z.object({ sport: PlanSport, ...volume })) });
export type Week = z.infer<typeof Week>;

export const ProgrammeSummary = z
  .object({
    id: z.string(),
    name: z.string(),
    notes: z.string().nullable(),
    days: z.int(),
    firstWeekday: z.int(),
    mainSport: PlanSport.nullable().describe("The one that takes the most time."),
    weeks: z.array(Week).describe("Each seven days from day 1. What a plan leaves open is that of a typical athlete."),
  })
  .meta({ id: "ProgrammeSummary" });
export type ProgrammeSummary = z.infer<typeof ProgrammeSummary>;

export const Programme = ProgrammeSummary.extend({
  revision: z.string().describe("Changes with its contents."),
  plans: z.array(PlanEntry),
  marks: z.array(MarkEntry),
}).meta({ id: "Programme" });
export type Programme = z.infer<typeof Programme>;

const span = { startDate: z.iso.date(), endDate: z.iso.date() };
export const Assignment = z
  .object({
    id: z.string(),
    ...span,
    targetDate: z.iso.date().nullable().describe("The `endDate` that it was given back from, if any."),
    athletes: z.array(z.object({ athleteId: z.string(), ...span })).describe("With their own dates, after any shifts."),
  })
  .meta({ id: "Assignment" });
export type Assignment = z.infer<typeof Assignment>;
