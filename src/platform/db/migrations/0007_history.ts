import type { Migration } from "./migration.ts";

export const history: Migration = {
  name: "0007_history",
  up: ({ run }) =>
    run(`
alter table capabilities add column listing_id text;
alter table capabilities add column tokens text;
alter table connect_links add column purpose text;

create table history_items (
  connection_id text not null references connections on delete cascade,
  item_id text not null,
  part text not null,
  athlete_id text not null references athletes on delete cascade,
  start_time bigint not null,
  notice text not null,
  primary key (connection_id, item_id, part)
);
create index history_items_by_start on history_items (connection_id, start_time, item_id);
create index history_items_of_athlete on history_items (athlete_id);

create table provider_surprises (
  provider text not null,
  message text not null,
  code text not null,
  about text not null,
  first_seen_at bigint not null,
  last_seen_at bigint not null,
  primary key (provider, message)
);
`),
};
