import type { Queries } from "../../platform/db/database.ts";
import { isIn, prepared } from "../../platform/db/prepared.ts";
import type { DateRange } from "../../training/dates.ts";
import { type Looker, seenBy } from "../sight.ts";
import { type CheckInView, checkInView } from "./view.ts";

const readRows = prepared((db, { ids, from, to }: { ids: string[] } & DateRange) =>
  db
    .selectFrom("checkIns")
    .selectAll()
    .where(isIn(db, "athleteId", ids))
    .where("date", ">=", from)
    .where("date", "<=", to)
    .orderBy("athleteId")
    .orderBy("date"),
);

/** By athlete and then by date, whoever may see them. */
export async function checkInsOf(db: Queries, athleteIds: string[], dates: DateRange): Promise<CheckInView[]> {
  return (await readRows(db, { ids: athleteIds, ...dates })).map(checkInView);
}

/** Only what was answered, in no order, whoever may see it. */
export const answersOf = prepared((db, { ids, from, to }: { ids: string[] } & DateRange) =>
  db
    .selectFrom("checkIns")
    .select(["athleteId", "date", "sleep", "fatigue", "stress", "soreness"])
    .where(isIn(db, "athleteId", ids))
    .where("date", ">=", from)
    .where("date", "<=", to),
);

/** Those of up to 500 that the viewer may see. */
export async function checkInsById(db: Queries, viewer: Looker, ids: string[]): Promise<CheckInView[]> {
  const rows = await db.selectFrom("checkIns").selectAll().where("id", "in", ids).execute();
  const athletes = rows.map(({ athleteId }) => ({ id: athleteId }));
  const seen = new Set((await seenBy(db, viewer, athletes)).map(({ id }) => id));
  return rows.filter(({ athleteId }) => seen.has(athleteId)).map(checkInView);
}
