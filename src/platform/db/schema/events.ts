export interface EventTables {
  events: {
    /** Its place in the log, in the order of commit. */
    position: number;
    type: string;
    athleteId: string;
    data: string;
    createdAt: number;
  };
  /** `head` is the last position given. Each durable reader keeps its own place under its own name. */
  eventCursors: { name: string; position: number };
}

export const EVENT_SCHEMA = `
create table events (
  position bigint primary key,
  type text not null,
  athlete_id text not null references athletes on delete cascade,
  data text not null,
  created_at bigint not null
);
create index events_of_athlete on events (athlete_id);

create table event_cursors (
  name text primary key,
  position bigint not null
);
insert into event_cursors (name, position) values ('head', 0);
`;
