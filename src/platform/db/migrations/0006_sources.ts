import type { Migration } from "./migration.ts";

const SOURCES = `
alter table connections add column key_id text;
create index connections_of_key on connections (key_id) where key_id is not null;
alter table connections add column unconfirmed integer not null default 0;

create table withheld_workouts (
  connection_id text not null references connections on delete cascade,
  item_id text not null,
  athlete_id text not null references athletes on delete cascade,
  local_date text not null,
  origin text not null,
  primary key (connection_id, item_id)
);
create index withheld_workouts_of_athlete on withheld_workouts (athlete_id);
`;

export const sources: Migration = {
  name: "0006_sources",
  async up({ run }) {
    await run(SOURCES);
  },
};
