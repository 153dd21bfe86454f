import type { Migration } from "./migration.ts";

/** Which activities a person may want to give a sport. */
export const activities: Migration = {
  name: "0004_activities",
  async up({ run }) {
    await run(`
      alter table activities add column sport_unsure integer not null default 0;
      update activities set sport_unsure = 1 where sport = 'other';
    `);
  },
};
