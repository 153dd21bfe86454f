import { z } from "zod";

export const AthleteView = z.object({
  id: z.string(),
  name: z.string(),
  timeZone: z.string(),
  sex: z.enum(["male", "female"]).nullable(),
  birthYear: z.int().nullable(),
  externalId: z.string().nullable(),
  language: z.enum(["en", "es"]),
});
