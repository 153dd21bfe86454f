import type { Migration } from "./migration.ts";

const SENT_PLANS = `
create table sent_plans (
  athlete_id text not null references athletes on delete cascade,
  reference integer not null,
  provider text not null,
  provider_user_id text not null,
  plan_id text,
  date text not null,
  content text,
  refused integer not null default 0,
  handles text not null,
  mention text,
  tried_at bigint,
  primary key (athlete_id, reference)
);

alter table capabilities add column withdrawn_at bigint;
alter table plans add column sending text;
`;

export const publish: Migration = {
  name: "0013_publish",
  async up({ run }) {
    await run(SENT_PLANS);
  },
};
