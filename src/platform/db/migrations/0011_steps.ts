import type { Migration } from "./migration.ts";

const PLANS = `
alter table plans add column workout text;
alter table plans add column steps text;
alter table plans add column figuring text;
`;

const LIBRARY = `
create table library_workouts (
  id text primary key,
  coach_id text references people on delete cascade,
  name text not null,
  sport text not null,
  notes text,
  workout text not null,
  steps text not null,
  search text not null
);
create index library_workouts_of_coach on library_workouts (coach_id, id);
`;

export const steps: Migration = {
  name: "0011_steps",
  async up({ run }) {
    await run(PLANS);
    await run(LIBRARY);
  },
};
