/** On these, better-sqlite3 can abort the process at any moment: nodejs/node#65446. */
const ABORTING = /^24\.(19|20|21)\./;

export function refuseAbortingNode(version = process.versions.node): void {
  if (!ABORTING.test(version)) return;
  throw new Error(
    `Node ${version} can abort while it uses SQLite, as can all from 24.19 to 24.21. Install Node 24.24 or later and ` +
      "run `npm rebuild better-sqlite3`, or use PostgreSQL by setting LAPWING_DATABASE_URL.",
  );
}
