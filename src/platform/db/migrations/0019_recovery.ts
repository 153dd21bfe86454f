import type { Migration } from "./migration.ts";

const CONSENT = `
alter table athletes add column recovery text not null default 'off';
alter table athletes add column weight_shared integer not null default 0;
alter table athletes add column recovery_sources text not null default '{}';
alter table athletes add column nights_erased_to text not null default '';
`;

const NIGHTS = `
create table nights (
  id text primary key,
  athlete_id text not null references athletes on delete cascade,
  date text not null,
  unique (athlete_id, date)
);

create table readings (
  athlete_id text not null references athletes on delete cascade,
  date text not null,
  source text not null,
  measure text not null,
  hash text not null,
  value double precision not null,
  method text not null,
  rank text not null,
  start_time bigint,
  end_time bigint,
  arrival integer not null,
  stands integer not null,
  primary key (athlete_id, date, source, measure, hash)
);
`;

export const recovery: Migration = {
  name: "0019_recovery",
  async up({ run }) {
    await run(CONSENT);
    await run(NIGHTS);
  },
};
