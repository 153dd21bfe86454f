import type { Migration } from "./migration.ts";

// A pause of 0.1.0 was of the whole connection, so each capability inherits it. History tries again by itself.
const CAPABILITIES = `
create table capabilities (
  connection_id text not null references connections on delete cascade,
  name text not null,
  athlete_id text not null references athletes on delete cascade,
  granted_at bigint not null,
  trouble text,
  trouble_since bigint,
  trouble_note text,
  retry_at bigint,
  progress text,
  period_from bigint,
  period_until bigint,
  announced integer not null default 0,
  unqueued integer not null default 0,
  shortfall text,
  primary key (connection_id, name)
);
create index capabilities_of_athlete on capabilities (athlete_id);

insert into capabilities (connection_id, name, athlete_id, granted_at, trouble, trouble_since, trouble_note)
select id, 'workouts', athlete_id, connected_at, trouble, trouble_since, trouble_note from connections;

insert into capabilities (
  connection_id, name, athlete_id, granted_at, progress, period_from, period_until, announced, unqueued, shortfall)
select id, 'history', athlete_id, connected_at, history_state, history_from, connected_at, history_announced,
  history_unqueued, history_shortfall
from connections;

update capabilities set trouble = c.trouble, trouble_since = c.trouble_since, trouble_note = c.trouble_note,
  retry_at = case when c.trouble = 'permissionMissing' then c.next_check_at end
from connections as c
where c.id = connection_id and name = 'history'
  and (c.trouble = 'reconnectNeeded' or c.history_state in ('listing', 'importing'));

update jobs set parked_on = parked_on || case
  when kind in ('list-history', 'import-history') then ':history'
  when payload like '%"origin":"history"%' and payload not like '%"announced":true%' then ':history'
  else ':workouts' end
where parked_on like 'connection:%';

alter table connections drop column trouble;
alter table connections drop column trouble_since;
alter table connections drop column trouble_note;
alter table connections drop column history_state;
alter table connections drop column history_from;
alter table connections drop column history_announced;
alter table connections drop column history_unqueued;
alter table connections drop column history_shortfall;
`;

export const connections: Migration = {
  name: "0003_connections",
  async up({ run }) {
    await run(CAPABILITIES);
  },
};
