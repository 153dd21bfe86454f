import { z } from "zod";
import type { Queries } from "../../platform/db/database.ts";
import type { DateRange } from "../../training/dates.ts";
import { creditsOf } from "../figures/credits.ts";
import { Credits } from "../figures/view.ts";
import { isCatchingUp } from "./stored-results.ts";

/** What goes beside any figures that were read from the results. */
export const Notes = z.object({
  catchingUp: z
    .boolean()
    .describe("Workouts are still being read again after an upgrade, so zones and curves may grow."),
  attribution: Credits,
});

export async function notesOn(
  db: Queries,
  athleteId: string,
  dates: Partial<DateRange>,
): Promise<z.infer<typeof Notes>> {
  const credits = await creditsOf(db, [athleteId], { from: dates.from ?? "1970-01-01", to: dates.to ?? "9999-12-31" });
  return { catchingUp: await isCatchingUp(db, athleteId), attribution: credits(athleteId) };
}
