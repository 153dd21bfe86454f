import { DAY } from "../../platform/clock.ts";
import type { Queries } from "../../platform/db/database.ts";
import { factsOf } from "../../providers/list.ts";
import { type DateRange, dayNumber } from "../../training/dates.ts";
import type { Credits } from "./view.ts";

/** Fitness looks back 42 days, and one more allows for any time zone. */
const WEIGHING_DAYS = 43;

/** For each athlete, the providers whose recordings weigh in the figures of these dates. */
export async function creditsOf(
  db: Queries,
  athleteIds: string[],
  { from, to }: DateRange,
): Promise<(athleteId: string) => Credits> {
  const rows = await db
    .selectFrom("recordings")
    .select(["athleteId", "source"])
    .distinct()
    .where("athleteId", "in", athleteIds)
    .where("endTime", ">=", (dayNumber(from) - WEIGHING_DAYS) * DAY)
    .where("startTime", "<", (dayNumber(to) + 2) * DAY)
    .orderBy("source")
    .execute();
  const credits = new Map<string, Credits>();
  for (const { athleteId, source } of rows) {
    const credit = factsOf(source)?.attribution({ itemId: "", device: null });
    if (!credit) continue;
    const text = credit.derivedText ?? credit.text;
    credits.set(athleteId, [...(credits.get(athleteId) ?? []), { provider: source, text }]);
  }
  return (athleteId) => credits.get(athleteId) ?? [];
}
