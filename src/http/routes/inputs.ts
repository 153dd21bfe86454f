import { z } from "zod";
import { LocalDate } from "../../athletes/local-time.ts";

// What several routes take in a query or a body.

export const Id = z.string().regex(/^[\w-]{1,100}$/, "Must be an id");
export const athleteIds = z.array(Id).min(1).max(500);

export const DatesQuery = z.object({ from: LocalDate.optional(), to: LocalDate.optional() });

/** For a reply that has an item for each day. */
export const DaysQuery = z.object({
  from: LocalDate.optional().describe("By default the range is 90 days long. It may be 4,000."),
  to: LocalDate.optional().describe("Today by default, or the 90th day from a `from` that is after today."),
});
