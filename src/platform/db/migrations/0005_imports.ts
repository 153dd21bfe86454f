import type { Migration } from "./migration.ts";

// An import that 0.1.0 left unfinished starts again, since its place counts files in another order. The names in a
// Garmin export hold the account's e-mail address.
const IMPORTS = `
alter table imports add column block_bytes integer not null default 4194304;
alter table imports add column failed_at bigint;
update imports set place = 'null' where uploads != '[]';

alter table import_files add column listed_id text;
alter table import_files add column updates integer not null default 0;
create index import_files_listed on import_files (import_id, listed_id) where listed_id is not null;
update import_files set path = '…' where path like '%@%';
update imports set name = '…' where name like '%@%';
`;

export const imports: Migration = {
  name: "0005_imports",
  async up({ run }) {
    await run(IMPORTS);
  },
};
