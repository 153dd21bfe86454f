import type { Migration } from "./migration.ts";

const PLANNING = `
alter table programmes add column deleted_at bigint;
alter table races add column activity_id text;

create table group_assignments (
  given_by text primary key,
  group_id text not null references athlete_groups on delete cascade,
  programme_id text not null references programmes on delete cascade,
  assignment_id text not null,
  start_date text not null,
  end_date text,
  withdrawn_by text
);
create index group_assignments_of_group on group_assignments (group_id);
create index group_assignments_of_programme on group_assignments (programme_id);
`;

export const planning: Migration = { name: "0021_planning", up: ({ run }) => run(PLANNING) };
