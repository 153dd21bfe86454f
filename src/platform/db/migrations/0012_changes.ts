import type { Migration } from "./migration.ts";

/** All that exists gets the log's last position, so no event that is still to be sent outranks it. */
const CHANGES = `
create table changes (
  kind text not null,
  id text not null,
  athlete_id text not null,
  position bigint not null,
  deleted integer not null,
  primary key (kind, id)
);

insert into changes (kind, id, athlete_id, position, deleted)
select kind, stored.id, athlete_id, (select position from event_cursors where name = 'head'),
  case when erasing_since is null then deleted else 1 end
from (
  select 'athlete' as kind, id, id as athlete_id, 0 as deleted from athletes
  union all select 'connection', id, athlete_id, 0 from connections
  union all select 'activity', id, athlete_id, hidden from activities
  union all select 'plan', id, athlete_id, 0 from plans
  union all select 'comment', id, athlete_id, 0 from comments
) as stored
join athletes on athletes.id = athlete_id;

create index changes_in_order on changes (position, kind, id);
create index changes_of_athlete on changes (athlete_id);
`;

const EVENTS = `
  position bigint primary key,
  type text not null,
  athlete_id text references athletes on delete cascade,
  data text not null,
  created_at bigint not null,
  mentions text
`;

export const changes: Migration = {
  name: "0012_changes",
  async up({ run, rebuild }) {
    await run(CHANGES);
    await rebuild("events", EVENTS);
  },
};
