import type { Migration } from "./migration.ts";

const PLANNING = `
alter table programmes add column deleted_at bigint;
alter table enrolments add column group_id text;
alter table races add column activity_id text;
`;

export const planning: Migration = { name: "0021_planning", up: ({ run }) => run(PLANNING) };
