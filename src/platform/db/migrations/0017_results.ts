import { type RawBuilder, sql } from "kysely";
import type { Migration } from "./migration.ts";

/** Results and recordings are wide, so their indexes hold all that the roster reads of them. */
const RESULTS = `
create table results (
  activity_id text not null references activities on delete cascade,
  leg integer not null,
  athlete_id text not null references athletes on delete cascade,
  local_date text not null,
  start_time bigint not null,
  sport text not null,
  distance_m double precision,
  active_s double precision,
  load double precision,
  zones text,
  power text,
  speed text,
  heart_rate text,
  distances text,
  primary key (activity_id, leg)
);
create index results_by_day on results (athlete_id, local_date, start_time, leg, sport, load, active_s, distance_m);

drop index recordings_by_time;
create index recordings_by_time on recordings (athlete_id, end_time, start_time, source);

drop index activities_latest;
alter table activities add column distance_m double precision;
alter table activities add column search_name text;
`;

/** It holds all that a list can be filtered by, so that a search of everyone's activities opens only those it finds. */
const LATEST = `
create index activities_latest
on activities (hidden, start_time, id, athlete_id, local_date, sport, sport_unsure, distance_m, search_name);
`;

const AT_ONCE = 200;

type Activity = {
  id: string;
  athlete_id: string;
  local_date: string;
  start_time: number;
  hidden: number;
  view: string;
  distance_m: number | null;
  search_name: string | null;
};

type View = {
  name: string | null;
  distanceM: number | null;
  legs: { sport: string; distanceM: number | null; activeS: number | null; load: number | null }[];
};

/** Totals and names are there at once. Zones and curves follow as the workouts are read again. */
export const results: Migration = {
  name: "0017_results",
  async up({ run, query, rows, rewrite }) {
    await run(RESULTS);
    await rewrite<Activity>("activities", ({ view }) => {
      const { name, distanceM }: View = JSON.parse(view);
      const searchName = name
        ?.normalize("NFKD")
        .replace(/\p{Diacritic}/gu, "")
        .toLowerCase();
      return { distance_m: distanceM ?? null, search_name: searchName ?? null };
    });
    await run(LATEST);

    const legs: RawBuilder<unknown>[] = [];
    const store = (): Promise<unknown> =>
      query(sql`
        insert into results (activity_id, leg, athlete_id, local_date, start_time, sport, distance_m, active_s, load)
        values ${sql.join(legs.splice(0))}`);
    for await (const { id, athlete_id, local_date, start_time, hidden, view } of rows<Activity>("activities")) {
      if (hidden) continue;
      for (const [leg, { sport, distanceM, activeS, load }] of (JSON.parse(view) as View).legs.entries()) {
        legs.push(sql`(${sql.join([id, leg, athlete_id, local_date, start_time, sport, distanceM, activeS, load])})`);
      }
      if (legs.length >= AT_ONCE) await store();
    }
    if (legs.length > 0) await store();
  },
};
