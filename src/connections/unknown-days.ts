import { type Selectable, sql } from "kysely";
import { z } from "zod";
import type { Athlete } from "../athletes/athletes.ts";
import { byAthlete } from "../athletes/by-athlete.ts";
import { dateInZone, zoneOffsetS } from "../athletes/local-time.ts";
import { type JobFilter, pendingJobs, pendingPayloads } from "../jobs/queries.ts";
import { sourceFigures } from "../jobs/source-figures.ts";
import { chunks } from "../platform/batch.ts";
import { DAY, HOUR, isoOrNull, MINUTE, SECOND } from "../platform/clock.ts";
import type { Queries } from "../platform/db/database.ts";
import { isIn, prepared } from "../platform/db/prepared.ts";
import type { Tables } from "../platform/db/schema/tables.ts";
import type { Platform } from "../platform/platform.ts";
import { addDays, type DateRange } from "../training/dates.ts";
import { UNKNOWN_REASONS, type UnknownReason, without } from "../training/unknown.ts";
import { startOf } from "../vocabulary/notice.ts";
import { labelOf } from "./connections.ts";
import type { ConnectionDeps } from "./deps.ts";
import { diagnoseProvider } from "./diagnosis.ts";
import { BREAKS, type Gap } from "./gaps.ts";
import { WORKOUT_NEWS } from "./jobs.ts";
import { providerStates } from "./provider-state.ts";
import { hasWithheld } from "./withheld.ts";

export type KnowingDeps = Platform & Pick<ConnectionDeps, "providers">;

export const UnknownDaysView = z
  .object({
    from: z.iso.date().nullable().describe("Null for all the days before `to`."),
    to: z.iso.date().nullable().describe("Included. Null while it lasts."),
    reason: z.enum(UNKNOWN_REASONS),
    since: z.iso.datetime().nullable().describe("When that began."),
    provider: z.string(),
    providerLabel: z.string(),
    pending: z.boolean().describe("Lapwing may yet fetch them by itself."),
  })
  .meta({ id: "UnknownDays" });
export type UnknownDaysView = z.infer<typeof UnknownDaysView>;

/** A break this short costs no day on which a workout did arrive. */
const BRIEF_MS = HOUR;
/** A workout that has been queued for longer is held up. */
const ON_ITS_WAY_MS = 5 * MINUTE;

/** A time in which workouts may have been lost. */
interface Doubt extends Pick<Gap, "athleteId" | "provider" | "beganAt" | "endedAt" | "lost"> {
  reason: UnknownReason;
  /** Days of it that the workouts which did arrive make known. */
  known: DateRange<string | null>[];
}

/**
 * All that an athlete's unknown days follow from, beside their calendar. It is quick to read, and has taken from the
 * clock and the queue whatever they add.
 */
export interface Grounds {
  athlete: Athlete;
  isConnected: boolean;
  gaps: Gap[];
  /** Other than the gaps. */
  doubts: Doubt[];
  confirmed: Selectable<Tables["confirmedDays"]>[];
}

const readSources = prepared((db, { ids }: { ids: string[] }) =>
  db
    .selectFrom("connections")
    .select(["athleteId", "provider", "connectedAt", "checkedAt", hasWithheld("connections.id")])
    .select(
      sourceFigures({ athleteId: "connections.athleteId", source: "connections.provider" }).anyUndone.as("anyUndone"),
    )
    .where(isIn(db, "athleteId", ids)),
);

const readGaps = prepared((db, { ids }: { ids: string[] }) =>
  db
    .selectFrom("syncGaps")
    .selectAll()
    .where(isIn(db, "athleteId", ids)),
);

const readConfirmed = prepared((db, { ids }: { ids: string[] }) =>
  db
    .selectFrom("confirmedDays")
    .selectAll()
    .where(isIn(db, "athleteId", ids)),
);

/** In the order of `athletes`, of whom there must be 1 to 500. */
export async function groundsOf(deps: KnowingDeps, athletes: Athlete[]): Promise<Grounds[]> {
  const { db } = deps;
  const ids = athletes.map(({ id }) => id);
  const [sources, gaps, confirmed] = await Promise.all([
    readSources(db, { ids }),
    readGaps(db, { ids }).then(byAthlete),
    readConfirmed(db, { ids }).then(byAthlete),
  ]);
  const doubts = byAthlete<Doubt>([
    ...(await providerTroubleOf(deps, sources)),
    ...(await stuckWorkoutsOf(
      deps,
      sources.filter(({ anyUndone }) => anyUndone),
    )),
    ...(sources.some(({ anyWithheld }) => anyWithheld) ? await withheldWorkoutsOf(db, athletes) : []),
  ]);
  const connected = new Set(sources.map(({ athleteId }) => athleteId));
  return athletes.map((athlete) => {
    const { id } = athlete;
    return { athlete, isConnected: connected.has(id), gaps: gaps(id), doubts: doubts(id), confirmed: confirmed(id) };
  });
}

/**
 * The one place that decides which of an athlete's days are unknown, and why. Every other day is known, and if it is
 * empty it was a rest day. Each list is oldest first, and its ranges may overlap.
 */
export async function unknownDaysOf(
  db: Queries,
  everyone: Grounds[],
): Promise<(grounds: Grounds) => UnknownDaysView[]> {
  const spans = everyone
    .flatMap(({ gaps }) => gaps)
    .map(({ id, athleteId, beganAt, endedAt }) => [id, athleteId, beganAt, endedAt ?? Number.MAX_SAFE_INTEGER]);
  const nearby = new Map((spans.length > 0 ? await readNearby(db, { spans }) : []).map((row) => [row.id, row]));
  return ({ athlete, gaps, doubts, confirmed }) =>
    [...gaps.map((gap) => ({ ...gap, known: knownWithin({ ...gap, ...nearby.get(gap.id) }) })), ...doubts]
      .sort((a, b) => a.beganAt - b.beganAt)
      .flatMap((doubt) => daysOf(doubt, confirmed, athlete.timeZone));
}

function daysOf(doubt: Doubt, confirmed: Selectable<Tables["confirmedDays"]>[], timeZone: string): UnknownDaysView[] {
  const { beganAt, endedAt, reason, provider } = doubt;
  const days = {
    from: beganAt === 0 ? null : dateInZone(beganAt, timeZone),
    to: endedAt === null ? null : dateInZone(Math.max(beganAt, endedAt - 1), timeZone),
    reason,
    since: isoOrNull(beganAt || null),
    provider,
    providerLabel: labelOf(provider),
    pending: !doubt.lost,
  };
  // No one can vouch for the rest of a day on which workouts still could not arrive.
  const vouched = confirmed.map(({ firstDate, lastDate, confirmedAt }) => {
    const dayBefore = addDays(dateInZone(confirmedAt, timeZone), -1);
    const wasOver = endedAt !== null && endedAt <= confirmedAt;
    return { from: firstDate, to: wasOver || lastDate < dayBefore ? lastDate : dayBefore };
  });
  return without(days, [...doubt.known, ...vouched]);
}

/** It is given the gaps, since their rows may have changed after the grounds were read. */
const readNearby = prepared((db, { spans }: { spans: (string | number)[][] }) => {
  const gaps = sql<{ id: string; athleteId: string; beganAt: number; endedAt: number }>`(
    select value ->> 0 as id, value ->> 1 as athlete_id,
      cast(value ->> 2 as bigint) as began_at, cast(value ->> 3 as bigint) as ended_at
    from ${sql.raw(db.engine === "sqlite" ? "json_each" : "json_array_elements")}(${spans}))`;
  // SQLite would rather pass over everyone's activities, in an index that also holds their dates.
  const byTime =
    db.engine === "sqlite" ? sql`(select * from activities indexed by activities_by_time)` : sql`activities`;
  return db.selectFrom(gaps.as("gap")).select((eb) => {
    const [start, end] = [eb.ref("gap.beganAt"), eb.ref("gap.endedAt")];
    const dates = eb
      .selectFrom(byTime.$castTo<Tables["activities"]>().as("own"))
      .select("localDate")
      .whereRef("own.athleteId", "=", "gap.athleteId")
      .where("hidden", "=", 0)
      .limit(sql.lit(1));
    const within = dates.where("startTime", ">=", start).where("startTime", "<", end);
    return [
      "gap.id",
      within.orderBy("startTime").as("firstWithin"),
      within.orderBy("startTime", "desc").as("lastWithin"),
      dates.where("startTime", "<", start).orderBy("startTime", "desc").as("lastBefore"),
      dates.where("startTime", ">=", end).orderBy("startTime").as("firstAfter"),
      eb
        .selectFrom("recordings")
        .select("source")
        .whereRef("athleteId", "=", "gap.athleteId")
        .where("endTime", "<=", end)
        .orderBy("endTime", "desc")
        .limit(sql.lit(1))
        .as("lastSource"),
    ];
  });
});

/** The dates of the workouts around and within a gap, and the source of the last one before its end. */
type Nearby = Record<"lastBefore" | "firstWithin" | "lastWithin" | "firstAfter" | "lastSource", string | null>;

function knownWithin(gap: Gap & Partial<Nearby>): DateRange<string | null>[] {
  const { reason, beganAt, endedAt, firstWithin = null, lastWithin = null } = gap;
  if (endedAt !== null && endedAt - beganAt <= BRIEF_MS && reason !== "erased") {
    const dates = [gap.lastBefore, firstWithin, lastWithin, gap.firstAfter];
    return dates.flatMap((date) => (date ? { from: date, to: date } : []));
  }
  if (BREAKS.includes(reason) || firstWithin === null) return [];
  // With no connection, a log that is kept by hand is believed from its first workout to its last. It is believed from
  // then on too if the athlete chose to do without a connection, or if it was the first connection that supplied it.
  const goesOn =
    reason === "beforeConnection" ? gap.lastSource === gap.provider : reason === "disconnected" && endedAt === null;
  return [{ from: firstWithin, to: goesOn ? null : lastWithin }];
}

type ConnectedSource = Pick<Tables["connections"], "athleteId" | "provider" | "connectedAt" | "checkedAt">;

/** A provider that is down, off or not announcing cuts off its athletes, though their own grants are good. */
async function providerTroubleOf(deps: KnowingDeps, sources: ConnectedSource[]): Promise<Doubt[]> {
  if (sources.length === 0) return [];
  const states = await providerStates(deps.db);
  return sources.flatMap(({ athleteId, provider, connectedAt, checkedAt }) => {
    const state = states.get(provider);
    const trouble = diagnoseProvider(deps, provider, state);
    // Under a rate limit or with no file store, webhooks still come, and whatever they announce is stuck.
    if (!trouble || trouble.code === "rateLimited" || trouble.code === "storageFailing") return [];
    const beganAt = trouble.since ?? (trouble.code === "turnedOff" ? state?.watchedAt : checkedAt) ?? connectedAt;
    return { athleteId, provider, reason: "providerTrouble", beganAt, endedAt: null, lost: 0, known: [] };
  });
}

/** Workouts that were announced or listed, and are not stored. History waits its turn, so only its dead letters count. */
async function stuckWorkoutsOf({ db, clock }: KnowingDeps, sources: ConnectedSource[]): Promise<Doubt[]> {
  const connected = new Set(sources.map(({ athleteId, provider }) => `${athleteId} ${provider}`));
  const groups = sources.map(({ athleteId }) => athleteId);
  if (groups.length === 0) return [];
  const deadHistory: JobFilter = { groups, lanes: ["bulk"], source: true, states: ["dead"] };
  const live = await pendingJobs(db, { groups, lanes: ["live"], source: true });
  const past = await pendingJobs(db, deadHistory);
  const stuck = [...live, ...past].flatMap(({ athleteId, source, itemId, ...job }) => {
    const isHeldUp = job.state !== "queued" || clock.now() - job.createdAt > ON_ITS_WAY_MS;
    if (!isHeldUp || !athleteId || !source || !itemId || !connected.has(`${athleteId} ${source}`)) return [];
    return { ...job, athleteId, source, itemId, recordingKey: `${athleteId} ${source} ${itemId}` };
  });
  if (stuck.length === 0) return [];

  // An edit or a file that is held up leaves its workout on the calendar.
  const stored = new Set<string>();
  for (const some of chunks(stuck)) {
    const rows = await db
      .selectFrom("recordings")
      .select(["athleteId", "source", "itemId"])
      .where("athleteId", "in", [...new Set(some.map(({ athleteId }) => athleteId))])
      .where("itemId", "in", [...new Set(some.map(({ itemId }) => itemId))])
      .execute();
    for (const { athleteId, source, itemId } of rows) stored.add(`${athleteId} ${source} ${itemId}`);
  }
  const news = past.length === 0 ? [] : await pendingPayloads(db, WORKOUT_NEWS, deadHistory);
  const starts = new Map<string, number | null>();
  for (const { athleteId, source, notice } of news) {
    const key = `${athleteId} ${source} ${notice.itemId}`;
    starts.set(key, startOf(notice) ?? starts.get(key) ?? null);
  }
  return stuck.flatMap(({ athleteId, source, recordingKey, state, dueAt, createdAt }) => {
    const start = starts.get(recordingKey);
    if (stored.has(recordingKey) || start === null) return [];
    // A new workout's watch is often synced the morning after.
    const [beganAt, endedAt] = start === undefined ? [createdAt - DAY, createdAt] : [start, start];
    const lost = state === "dead" && dueAt === null ? 1 : 0;
    return { athleteId, provider: source, reason: "stuck", beganAt, endedAt, lost, known: [] };
  });
}

/** The day of a workout that its provider may not pass on, unless one has come for that day by another way. */
async function withheldWorkoutsOf(db: Queries, athletes: Athlete[]): Promise<Doubt[]> {
  const zones = new Map(athletes.map(({ id, timeZone }) => [id, timeZone]));
  const withheld = await db
    .selectFrom("withheldWorkouts as w")
    .innerJoin("connections", "connections.id", "w.connectionId")
    .leftJoin("activities as a", (join) =>
      join.onRef("a.athleteId", "=", "w.athleteId").onRef("a.localDate", "=", "w.localDate"),
    )
    .select(["w.athleteId", "w.localDate", "connections.provider"])
    .distinct()
    .where("w.athleteId", "in", [...zones.keys()])
    .where("a.id", "is", null)
    .execute();
  return withheld.map(({ athleteId, localDate, provider }) => {
    const noon = Date.parse(localDate) + 12 * HOUR;
    const at = noon - zoneOffsetS(zones.get(athleteId) ?? "UTC", noon) * SECOND;
    return { athleteId, provider, reason: "withheld", beganAt: at, endedAt: at, lost: 1, known: [] };
  });
}
