import { type SelectQueryBuilder, type SqlBool, sql } from "kysely";
import type { AthleteIds } from "../athletes/athletes.ts";
import { startBreathing } from "../formats/breathe.ts";
import { DAY } from "../platform/clock.ts";
import type { Queries } from "../platform/db/database.ts";
import type { Tables } from "../platform/db/schema/tables.ts";
import { numberInCursor, type Page, type PageRequest, pageOf } from "../platform/page.ts";
import { dayNumber } from "../training/dates.ts";
import { type ActivityView, readActivity } from "../vocabulary/activity.ts";
import type { Sport } from "../vocabulary/sport.ts";
import { searchable } from "./activities.ts";

export interface ActivityFilter {
  from?: string | undefined;
  to?: string | undefined;
  sport?: Sport | "multisport" | undefined;
  name?: string | undefined;
  minDistanceM?: number | undefined;
  maxDistanceM?: number | undefined;
  sportUnsure?: boolean | undefined;
  deleted?: boolean | undefined;
}

type Activities = SelectQueryBuilder<Tables, "activities", object>;
type Place = { startTime: number; id: string };

/**
 * SQLite holds the event loop for the whole of a query, so no query passes over more activities than this. Everyone's
 * are searched in an index that holds all that a filter reads, and one athlete's row by row. PostgreSQL works in a
 * process of its own, and is asked once.
 */
const STRETCH = { everyone: 5000, one: 1000 };

/** Of one athlete or of several, newest first. */
export async function listActivities(
  db: Queries,
  of: string | AthleteIds,
  request: ActivityFilter & PageRequest,
  stretch = db.engine === "sqlite" ? STRETCH[typeof of === "string" ? "one" : "everyone"] : null,
): Promise<Page<ActivityView>> {
  const breathe = startBreathing();
  const rows: (Place & { view: string })[] = [];
  // No zone is a whole day from UTC, so the dates also bound the instants.
  const earliest = request.from ? { startTime: (dayNumber(request.from) - 1) * DAY, id: "" } : undefined;
  let place = request.cursor === undefined ? undefined : placeIn(request.cursor);
  do {
    await breathe();
    const ahead = inOrder(db, of, request, place);
    const end = stretch === null ? undefined : await placeAt(downTo(ahead, earliest), stretch);
    const found = matching(downTo(ahead, end ?? earliest), of, request).select(["id", "startTime", "view"]);
    rows.push(...(await found.limit(request.limit + 1 - rows.length).execute()));
    place = end;
  } while (place && rows.length <= request.limit);
  return pageOf(rows, request, {
    cursor: (row) => `${row.startTime}_${row.id}`,
    item: (row) => readActivity(row.view),
  });
}

function placeIn(cursor: string): Place {
  const [startTime, id = ""] = cursor.split("_");
  return { startTime: numberInCursor(startTime), id };
}

function placeAt(activities: Activities, count: number): Promise<Place | undefined> {
  return activities
    .select(["startTime", "id"])
    .limit(1)
    .offset(count - 1)
    .executeTakeFirst();
}

function downTo(activities: Activities, end: Place | undefined): Activities {
  return end ? activities.where(sql<SqlBool>`(start_time, id) >= (${end.startTime}, ${end.id})`) : activities;
}

/** One range of one index. */
function inOrder(db: Queries, of: string | AthleteIds, filter: ActivityFilter, after: Place | undefined): Activities {
  const { to, deleted } = filter;
  let query = db.selectFrom("activities").where("hidden", "=", deleted ? 1 : 0);
  if (typeof of === "string") query = query.where("athleteId", "=", of);

  // A single bound, or SQLite might seek by the looser one.
  const latest = to ? (dayNumber(to) + 2) * DAY : Number.POSITIVE_INFINITY;
  const start = after && after.startTime < latest ? after : to && { startTime: latest, id: "" };
  if (start) query = query.where(sql<SqlBool>`(start_time, id) < (${start.startTime}, ${start.id})`);
  return query.orderBy("startTime", "desc").orderBy("id", "desc");
}

/** `|| ''` hides a column from the planner, which might otherwise prefer its index to the one that `inOrder` chose. */
function matching(activities: Activities, of: string | AthleteIds, filter: ActivityFilter): Activities {
  const { from, to, sport, name = "", minDistanceM, maxDistanceM, sportUnsure } = filter;
  let query = activities;
  if (typeof of !== "string") query = query.where(sql`athlete_id || ''`, "in", of);
  if (from) query = query.where(sql`local_date || ''`, ">=", from);
  if (to) query = query.where(sql`local_date || ''`, "<=", to);
  if (sport) query = query.where("sport", "=", sport);
  if (minDistanceM !== undefined) query = query.where("distanceM", ">=", minDistanceM);
  if (maxDistanceM !== undefined) query = query.where("distanceM", "<=", maxDistanceM);
  if (sportUnsure !== undefined) query = query.where("sportUnsure", "=", sportUnsure ? 1 : 0);
  for (const word of new Set(searchable(name).match(/\S+/g))) {
    query = query.where(sql<SqlBool>`search_name like ${`%${word.replace(/[!%_]/g, "!$&")}%`} escape '!'`);
  }
  return query;
}
