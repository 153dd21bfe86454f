import type { Migration } from "./migration.ts";

const TOKENS = `
create table athlete_tokens (
  id text primary key,
  athlete_id text not null references athletes on delete cascade,
  key_id text not null references api_keys on delete cascade,
  hash text not null unique,
  read_only integer not null,
  expires_at bigint not null
);
create index athlete_tokens_of_athlete on athlete_tokens (athlete_id);
create index athlete_tokens_of_key on athlete_tokens (key_id);
`;

const PLANS = `
alter table plans add column external_id text;
create index plans_by_external_id on plans (athlete_id, external_id) where external_id is not null;
`;

export const apps: Migration = {
  name: "0014_apps",
  async up({ run }) {
    await run(TOKENS);
    await run(PLANS);
  },
};
