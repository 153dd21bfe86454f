import type { Migration } from "./migration.ts";

export const history: Migration = {
  name: "0007_history",
  up: ({ run }) =>
    run(`
create table provider_surprises (
  provider text not null,
  message text not null,
  code text not null,
  about text not null,
  first_seen_at bigint not null,
  last_seen_at bigint not null,
  primary key (provider, message)
);
`),
};
