import type { Migration } from "./migration.ts";

const CHECK_INS = `
create table check_ins (
  id text primary key,
  athlete_id text not null references athletes on delete cascade,
  date text not null,
  sleep integer,
  fatigue integer,
  stress integer,
  soreness integer,
  pain text,
  unique (athlete_id, date)
);

create table check_in_reminders (
  athlete_id text primary key references athletes on delete cascade,
  local_time text not null,
  last_date text not null
);
`;

export const checkIns: Migration = {
  name: "0020_check_ins",
  up: ({ run }) => run(CHECK_INS),
};
