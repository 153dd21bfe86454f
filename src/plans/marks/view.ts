import { z } from "zod";
import { LocalDate } from "../../athletes/local-time.ts";
import { prose } from "../../vocabulary/prose.ts";

export const MarkInput = z.strictObject({
  kind: z.enum(["rest", "note", "away"]),
  startDate: LocalDate,
  endDate: LocalDate.optional().describe("The last day. By default a mark is one day long, or keeps its length."),
  text: prose(2000).nullish().describe("A note must have one."),
});
export type MarkInput = z.infer<typeof MarkInput>;

export const MarkView = z.object({
  id: z.string(),
  athleteId: z.string(),
  kind: MarkInput.shape.kind,
  startDate: z.iso.date(),
  endDate: z.iso.date().describe("The last day."),
  text: z.string().nullable(),
});
export type MarkView = z.infer<typeof MarkView>;
