import type { Migration } from "./migration.ts";

const PLANS = `
alter table plans add column workout text;
alter table plans add column steps text;
alter table plans add column figuring text;
`;

export const steps: Migration = {
  name: "0011_steps",
  async up({ run }) {
    await run(PLANS);
  },
};
