// Brings a SQLite database of your own up to date with Lapwing. docs/changes.md says how to run it.
import Database from "better-sqlite3";
import { ApiError, createClient } from "lapwing-sync/client";

const { LAPWING_KEY, LAPWING_URL = "http://127.0.0.1:3000", COPY = "copy.db" } = process.env;
const lapwing = createClient({ baseUrl: LAPWING_URL, key: LAPWING_KEY });

const db = new Database(COPY);
db.exec(`
  create table if not exists objects (kind text, id text, athlete_id text, data text, primary key (kind, id));
  create table if not exists place (one integer primary key, cursor text);
`);
const put = db.prepare("replace into objects values (?, ?, ?, ?)");
const remove = db.prepare("delete from objects where kind = ? and id = ?");
const keepPlace = db.prepare("replace into place values (1, ?)");

// A page and its cursor are stored together, so a crash at any point loses nothing.
const store = db.transaction(({ items, nextCursor }) => {
  for (const { kind, id, athleteId, deleted, data } of items) {
    if (deleted) remove.run(kind, id);
    else put.run(kind, id, athleteId, JSON.stringify(data));
  }
  keepPlace.run(nextCursor);
});

async function catchUp() {
  const cursor = db.prepare("select cursor from place").pluck().get();
  let count = 0;
  for await (const page of lapwing.changes({ cursor, limit: 500 })) {
    store(page);
    count += page.items.length;
  }
  console.log(`Changes stored: ${count}`);
}

try {
  await catchUp();
} catch (error) {
  if (!(error instanceof ApiError && error.problem.status === 410)) throw error;
  // Lapwing was restored from a backup, so the copy may hold things that Lapwing no longer does.
  db.exec("begin; delete from objects; delete from place; commit");
  console.log("Starting again after a restore");
  await catchUp();
}
