import { z } from "zod";
import { CONSENTS } from "../vocabulary/recovery.ts";

export const AthleteView = z.object({
  id: z.string(),
  name: z.string(),
  timeZone: z.string(),
  sex: z.enum(["male", "female"]).nullable(),
  birthYear: z.int().nullable(),
  externalId: z.string().nullable(),
  language: z.enum(["en", "es"]),
  recovery: z
    .enum(CONSENTS)
    .describe("Whether sleep, HRV, resting heart rate, weight and check-ins are collected, and shared with coaches."),
  weightShared: z.boolean().describe("Whether `shared` includes weight."),
});
export type AthleteView = z.infer<typeof AthleteView>;

export function athleteView(row: Omit<AthleteView, "weightShared"> & { weightShared: 0 | 1 }): AthleteView {
  return AthleteView.parse({ ...row, weightShared: row.weightShared === 1 });
}
