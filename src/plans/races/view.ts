import { z } from "zod";
import { lineOfText } from "../../athletes/athletes.ts";
import { LocalDate } from "../../athletes/local-time.ts";
import { SPORTS } from "../../vocabulary/sport.ts";

const RaceSport = z.enum([...SPORTS, "multisport"]).exclude(["transition"]);
const Priority = z.enum(["A", "B", "C"]).describe("A is what the season is for, and C is trained through.");

export const RaceInput = z.strictObject({
  date: LocalDate.describe("The athlete's local date."),
  name: lineOfText(200),
  sport: RaceSport,
  priority: Priority.optional().describe("A by default."),
  distanceM: z.number().min(1).max(10_000_000).nullish(),
  goalS: z.number().min(1).max(2_592_000).nullish().describe("The time to beat."),
  goal: lineOfText(500).nullish().describe("The goal in words."),
});
export type RaceInput = z.infer<typeof RaceInput>;

export const RaceChanges = RaceInput.partial().extend({
  activityId: lineOfText(100).nullish().describe("Its result, of any date or sport. Null has Lapwing choose again."),
});
export type RaceChanges = z.infer<typeof RaceChanges>;

export const RaceView = z.object({
  id: z.string(),
  athleteId: z.string(),
  date: z.iso.date(),
  name: z.string(),
  sport: RaceSport,
  priority: Priority,
  distanceM: z.number().nullable(),
  goalS: z.number().nullable(),
  goal: z.string().nullable(),
  activityId: z.string().nullable().describe("Its result, if a person chose it."),
});
export type RaceView = z.infer<typeof RaceView>;
