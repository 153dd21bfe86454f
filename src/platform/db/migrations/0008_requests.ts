import type { Migration } from "./migration.ts";

const REQUESTS = `
create table requests (
  id text primary key,
  person_id text references people on delete cascade,
  fingerprint text not null,
  attempt text not null,
  lease_until bigint,
  wrote integer not null,
  reply text,
  expires_at bigint not null
);
create index requests_by_expiry on requests (expires_at);
create index requests_of_person on requests (person_id);

create table request_athletes (
  request_id text not null references requests on delete cascade,
  athlete_id text not null references athletes on delete cascade,
  primary key (request_id, athlete_id)
);
create index request_athletes_of_athlete on request_athletes (athlete_id);
`;

const EDITS = `
alter table plans add column copy_key text;

create table merged_activities (
  id text primary key,
  athlete_id text not null references athletes on delete cascade,
  recording_id text not null
);
create index merged_activities_of_athlete on merged_activities (athlete_id);

create table trash (
  id text primary key,
  kind text not null,
  athlete_id text not null references athletes on delete cascade,
  contents text not null,
  deleted_at bigint not null
);
create index trash_of_athlete on trash (athlete_id);
`;

const CAUSES = `
alter table jobs add column cause_code text;
alter table job_runs add column code text;
`;

export const requests: Migration = {
  name: "0008_requests",
  async up({ run }) {
    await run(REQUESTS);
    await run(EDITS);
    await run(CAUSES);
  },
};
