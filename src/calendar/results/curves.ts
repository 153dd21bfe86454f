import { z } from "zod";
import type { Queries } from "../../platform/db/database.ts";
import { LADDER_S } from "../../training/curves.ts";
import type { DateRange } from "../../training/dates.ts";
import type { CurveKind } from "../../vocabulary/bests.ts";
import type { Sport } from "../../vocabulary/sport.ts";
import { calendarRefusal } from "../refusals.ts";
import { resultsWithin, unpacked } from "./stored-results.ts";

export const CurvePoint = z
  .object({
    durationS: z.int(),
    value: z.number().describe("The highest mean for that long: watts, metres a second or beats a minute."),
    activityId: z.string().describe("The first workout that reached it."),
    date: z.iso.date(),
  })
  .meta({ id: "CurvePoint" });
type CurvePoint = z.infer<typeof CurvePoint>;

export async function curveBetween(
  db: Queries,
  athleteId: string,
  { sport, kind, ...dates }: Partial<DateRange> & { sport: Sport; kind: CurveKind },
): Promise<CurvePoint[]> {
  if (dates.from && dates.to && dates.to < dates.from) throw calendarRefusal("rangeBackwards");
  const rows = await resultsWithin(db, athleteId, dates)
    .select((eb) => ["activityId", "localDate", eb.ref(kind).as("curve")])
    .where("sport", "=", sport)
    .where(kind, "is not", null)
    .execute();
  const points = LADDER_S.map((durationS) => ({ durationS, value: 0, activityId: "", date: "" }));
  for (const { activityId, localDate, curve } of rows) {
    unpacked<number>(curve).forEach((value, step) => {
      const point = points[step];
      if (point && value > point.value) Object.assign(point, { value, activityId, date: localDate });
    });
  }
  return points.filter(({ value }) => value > 0);
}
