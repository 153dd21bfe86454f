import { type RawBuilder, type SelectQueryBuilder, sql } from "kysely";
import { byAthlete } from "../../athletes/by-athlete.ts";
import { type InjuryView, injuriesOf } from "../../athletes/injuries.ts";
import type { KnownDays } from "../../connections/known-days.ts";
import { type Breathe, startBreathing } from "../../formats/breathe.ts";
import type { Database } from "../../platform/db/database.ts";
import type { Tables } from "../../platform/db/schema/tables.ts";
import { addDays, dateOf, dayNumber } from "../../training/dates.ts";
import { totalsNeeded } from "../../training/days.ts";
import { FATIGUE_DAYS, FITNESS_DAYS, sumOf } from "../../training/fitness.ts";
import { type History, lastSeedDate } from "../../training/history.ts";

export type AthleteHistory = KnownDays & Omit<History, "injuries" | "unknown"> & { injuries: InjuryView[] };

export type Range = { from: string; to: string };

/** SQLite holds the event loop for the whole of a query, so a range is read in this many, whoever it is for. */
const SLICES = 6;

/**
 * What the figures of a range are worked out from, for 1 to 500 athletes. Only the last weeks before the range are
 * read workout by workout. The database sums up the months before those, and older years are not read at all.
 */
export async function historiesOf(db: Database, everyone: KnownDays[], range: Range): Promise<AthleteHistory[]> {
  const breathe = startBreathing();
  const ids = everyone.map(({ athlete }) => athlete.id);
  const { summedFrom, summedTo } = totalsNeeded(range.from);

  const injuries = byAthlete(await injuriesOf(db, ids));
  const seeds = await seedLoads(db, everyone);
  const sums = await inSlices(breathe, { from: summedFrom, to: summedTo }, (slice) =>
    shownWithin(db, ids, slice)
      .select([
        "athleteId",
        decayedLoad(db, summedTo, FITNESS_DAYS).as("fitness"),
        decayedLoad(db, summedTo, FATIGUE_DAYS).as("fatigue"),
      ])
      .groupBy("athleteId")
      .execute(),
  );
  const workouts = await inSlices(breathe, { from: addDays(summedTo, 1), to: range.to }, (slice) =>
    shownWithin(db, ids, slice).select(["athleteId", "localDate", "load", "runM"]).execute(),
  );

  return everyone.map((known) => {
    const { athlete, firstDate } = known;
    const decayed = {
      fitness: sumOf(sums(athlete.id).map(({ fitness }) => fitness)),
      fatigue: sumOf(sums(athlete.id).map(({ fatigue }) => fatigue)),
    };
    return {
      ...known,
      injuries: injuries(athlete.id),
      past: firstDate ? { firstDate, seedLoad: seeds.get(athlete.id) ?? 0, through: summedTo, decayed } : null,
      totals: workouts(athlete.id).map(({ localDate, load, runM }) => ({
        date: localDate,
        load: load ?? 0,
        runsM: runM ? [runM] : [],
      })),
    };
  });
}

function shownWithin(
  db: Database,
  athleteIds: string[],
  { from, to }: Range,
): SelectQueryBuilder<Tables, "activities", object> {
  return db
    .selectFrom("activities")
    .where("athleteId", "in", athleteIds)
    .where("hidden", "=", 0)
    .where("localDate", ">=", from)
    .where("localDate", "<=", to);
}

function decayedLoad({ engine }: Database, on: string, days: number): RawBuilder<number> {
  const sinceThen =
    engine === "sqlite" ? sql`julianday(local_date) - julianday(${on})` : sql`(local_date::date - ${on}::date)::float8`;
  return sql`coalesce(sum(load * exp((${sinceThen}) / ${sql.lit(days)})), 0)`;
}

async function seedLoads(db: Database, everyone: KnownDays[]): Promise<Map<string, number | null>> {
  const ends = everyone.map(
    ({ athlete, firstDate, today }) => sql`(${athlete.id}, ${lastSeedDate(firstDate ?? today, today)})`,
  );
  const { rows } = await sql<{ id: string; load: number | null }>`
    with seeds (id, last_date) as (values ${sql.join(ends)})
    select id, (select sum(load) from activities where athlete_id = seeds.id and hidden = 0 and local_date <= last_date) as load
    from seeds`.execute(db);
  return new Map(rows.map(({ id, load }) => [id, load]));
}

export async function inSlices<Row extends { athleteId: string }>(
  breathe: Breathe,
  { from, to }: Range,
  read: (slice: Range) => Promise<Row[]>,
): Promise<(athleteId: string) => Row[]> {
  const days = dayNumber(to) - dayNumber(from) + 1;
  const startOf = (slice: number): number => dayNumber(from) + Math.floor((days * slice) / SLICES);
  const slices: Row[][] = [];
  for (let slice = 0; slice < SLICES; slice++) {
    await breathe();
    slices.push(await read({ from: dateOf(startOf(slice)), to: dateOf(startOf(slice + 1) - 1) }));
  }
  return byAthlete(slices.flat());
}
