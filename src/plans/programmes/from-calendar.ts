import { z } from "zod";
import { athletesSeenBy, type Viewer } from "../../accounts/access.ts";
import { lineOfText } from "../../athletes/athletes.ts";
import { LocalDate } from "../../athletes/local-time.ts";
import { athleteRefusal } from "../../athletes/refusals.ts";
import type { Platform } from "../../platform/platform.ts";
import { addDays, daysBetween, startOfPeriod } from "../../training/dates.ts";
import { marksTouching } from "../bulk/marks.ts";
import { draftOf } from "../draft.ts";
import { planRefusal } from "../refusals.ts";
import { plansBetween } from "../stored-plans.ts";
import { PlanSport } from "../view.ts";
import { createProgramme } from "./programmes.ts";
import { MOST_DAYS, MOST_ENTRIES, type Programme } from "./view.ts";

export const CalendarBlock = z.strictObject({
  name: lineOfText(200),
  athleteId: lineOfText(100),
  from: LocalDate.describe("It becomes day 1."),
  to: LocalDate,
});

/** Takes the plans and the rest days. Notes, days away and the reason for a rest day are the athlete's own, and stay. */
export async function programmeFromCalendar(
  deps: Platform,
  viewer: Viewer,
  { name, athleteId, from, to }: z.infer<typeof CalendarBlock>,
): Promise<Programme> {
  const { db } = deps;
  if (!(await athletesSeenBy(db, viewer).where("athletes.id", "=", athleteId).executeTakeFirst())) {
    throw athleteRefusal("noSuchAthlete", { field: "athleteId" });
  }
  const dayOf = (date: string): number => daysBetween(from, date) + 1;
  const days = dayOf(to);
  if (days < 1) throw planRefusal("blockBackwards");
  const planned = days > MOST_DAYS ? null : await plansBetween(db, [athleteId], from, to);
  if (!planned || planned.length > MOST_ENTRIES)
    throw planRefusal("blockTooLong", { days: MOST_DAYS, plans: MOST_ENTRIES });
  if (planned.length === 0) throw planRefusal("nothingPlanned");

  const plans = planned.map((plan) => {
    const { athleteId: _, date, sport, ...asked } = draftOf("", plan);
    return { ...asked, sport: PlanSport.parse(sport), day: dayOf(date) };
  });
  const rests = (await marksTouching(db, [athleteId], from, to)).filter(({ kind }) => kind === "rest");
  const marks = Array.from({ length: days }, (_, at) => addDays(from, at))
    .filter((date) => rests.some(({ startDate, endDate }) => startDate <= date && date <= endDate))
    .map((date) => ({ day: dayOf(date), kind: "rest" as const }));
  const firstWeekday = daysBetween(startOfPeriod(from, "week"), from) + 1;
  return createProgramme(deps, viewer, { name, days, firstWeekday, plans, marks });
}
