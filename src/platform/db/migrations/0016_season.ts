import type { Migration } from "./migration.ts";

const SEASON = `
create table races (
  id text primary key,
  athlete_id text not null references athletes on delete cascade,
  date text not null,
  name text not null,
  sport text not null,
  priority text not null,
  distance_m double precision,
  goal_s double precision,
  goal text
);
create index races_by_day on races (athlete_id, date, id);

create table marks (
  id text primary key,
  athlete_id text not null references athletes on delete cascade,
  kind text not null,
  start_date text not null,
  end_date text not null,
  text text
);
create index marks_by_day on marks (athlete_id, start_date, id);
`;

export const season: Migration = { name: "0016_season", up: ({ run }) => run(SEASON) };
