export interface SetUp {
  label: string;
  /** Three processes work side by side and are stalled too, and the server crashes half-way. Otherwise one is alone. */
  postgres?: true;
  /** The queue and the file store are simulated SQS and S3. */
  aws?: true;
  /** The first half is run by the last release. */
  upgrade?: true;
  /** Every second process has its writes fail. */
  fullDisk?: true;
  workouts: number;
  kills: number;
}

export const SET_UPS = {
  sqlite: { label: "SQLite", fullDisk: true, workouts: 1000, kills: 10 },
  postgres: { label: "PostgreSQL", postgres: true, workouts: 1000, kills: 10 },
  aws: { label: "PostgreSQL, SQS and S3", postgres: true, aws: true, workouts: 400, kills: 6 },
  "upgrade-sqlite": { label: "SQLite, upgraded", upgrade: true, workouts: 400, kills: 4 },
  "upgrade-postgres": { label: "PostgreSQL, upgraded", postgres: true, upgrade: true, workouts: 400, kills: 4 },
} satisfies Record<string, SetUp>;
