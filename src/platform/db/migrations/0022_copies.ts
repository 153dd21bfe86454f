import type { Migration } from "./migration.ts";

/** What tells a copied database from the one that was served. */
export const copies: Migration = {
  name: "0022_copies",
  async up({ run }) {
    await run("alter table installation add column database_id text;");
  },
};
