import type { Queries, Tx } from "../platform/db/database.ts";
import { preparedWrite } from "../platform/db/prepared.ts";
import type { Tables } from "../platform/db/schema/tables.ts";
import { notFound } from "../platform/refusal.ts";
import type { ActivityView, LegView } from "../vocabulary/activity.ts";
import { readActivity } from "../vocabulary/activity.ts";

export async function activitiesById(db: Queries, ids: string[]): Promise<ActivityView[]> {
  if (ids.length === 0) return [];
  const rows = await db.selectFrom("activities").select("view").where("id", "in", ids).orderBy("id").execute();
  return rows.map((row) => readActivity(row.view));
}

/** Finds a deleted one too, since it can be restored. */
export async function getActivity(db: Queries, id: string): Promise<ActivityView> {
  const [activity] = await activitiesById(db, [id]);
  if (!activity) throw notFound("activity");
  return activity;
}

export async function athleteOfActivity(db: Queries, id: string): Promise<string | undefined> {
  return (await db.selectFrom("activities").select("athleteId").where("id", "=", id).executeTakeFirst())?.athleteId;
}

const upsertActivity = preparedWrite((db, row: Tables["activities"]) => {
  const { id: _id, athleteId: _athleteId, ...changing } = row;
  return db
    .insertInto("activities")
    .values(row)
    .onConflict((stored) =>
      stored.column("id").doUpdateSet(({ ref }) => ({ ...changing, view: ref("excluded.view") })),
    );
});

/** Faster than the world record for 3 km, and no shorter run can count as a long one. */
const FASTEST_LONG_RUN_MPS = 7;

/** A watch left on in a car would raise a false long-run spike, and then hide real ones for a month. */
function metresRun({ sport, distanceM, activeS }: LegView): number {
  if (sport !== "run" || !distanceM) return 0;
  return activeS && distanceM > FASTEST_LONG_RUN_MPS * activeS ? 0 : distanceM;
}

/** Without case or accents, which the two databases would each treat in their own way. */
export function searchable(text: string): string {
  return text
    .normalize("NFKD")
    .replace(/\p{Diacritic}/gu, "")
    .toLowerCase();
}

export function saveActivity(tx: Tx, activity: ActivityView): void {
  const { id, athleteId, localDate, sport, load } = activity;
  const runM = activity.legs.reduce((sum, leg) => sum + metresRun(leg), 0);
  const row = {
    id,
    athleteId,
    startTime: Date.parse(activity.startTime),
    localDate,
    sport,
    sportUnsure: activity.sportInferred || (sport === "other" && activity.kind === null) ? 1 : 0,
    load,
    runM: runM || null,
    distanceM: activity.distanceM,
    searchName: activity.name && searchable(activity.name),
    hidden: activity.deleted ? 1 : 0,
    view: JSON.stringify(activity),
  } as const;
  tx.send(upsertActivity(row));
}
