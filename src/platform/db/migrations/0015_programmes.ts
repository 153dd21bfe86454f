import type { Migration } from "./migration.ts";

const PROGRAMMES = `
create table programmes (
  id text primary key,
  coach_id text references people on delete cascade,
  contents text not null
);
create index programmes_of_coach on programmes (coach_id, id);

create table enrolments (
  id text primary key,
  athlete_id text not null references athletes on delete cascade,
  programme_id text not null references programmes on delete cascade,
  assignment_id text not null,
  start_date text not null,
  end_date text,
  shifts text not null,
  unique (athlete_id, assignment_id)
);
create index enrolments_in_programme on enrolments (programme_id);

alter table plans add column assignment_id text;
alter table plans add column programme_id text;
alter table plans add column entry_id text;
alter table plans add column adjusted integer not null default 0;
create index plans_of_assignment on plans (assignment_id) where assignment_id is not null;
`;

const BULK_CHANGES = `
create table bulk_changes (
  id text primary key,
  author text not null,
  action text not null,
  programme_id text references programmes on delete cascade,
  programme_edit text,
  programme_entries text,
  created_at bigint not null,
  undone_at bigint
);
create index bulk_changes_of_author on bulk_changes (author, id);
create index bulk_changes_of_programme on bulk_changes (programme_id);

create table bulk_edits (
  change_id text not null references bulk_changes on delete cascade,
  kind text not null,
  id text not null,
  athlete_id text not null references athletes on delete cascade,
  was text,
  became text,
  primary key (change_id, kind, id)
);
create index bulk_edits_of_athlete on bulk_edits (athlete_id);
`;

export const programmes: Migration = {
  name: "0015_programmes",
  async up({ run }) {
    await run(PROGRAMMES);
    await run(BULK_CHANGES);
  },
};
