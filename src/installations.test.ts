import { hash } from "node:crypto";
import { cpSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import Sqlite from "better-sqlite3";
import { describe, expect, it, onTestFinished } from "vitest";
import { openApp, startApp } from "./app/app.ts";
import { migrate } from "./platform/db/migrate.ts";
import { openSqlite } from "./platform/db/sqlite.ts";
import { createSimulator } from "./simulator/simulator.ts";
import { apiAt } from "./testing/api.ts";
import { manualClock } from "./testing/clock.ts";
import { cookieFrom } from "./testing/people.ts";
import { lapwing } from "./testing/process.ts";
import { scratchDirectory } from "./testing/storage.ts";

const STORED = join(import.meta.dirname, "../fixtures/installations");

/** Processors may differ in the last digits of a figure. */
function rounded(reply) {
  return JSON.parse(JSON.stringify(reply), (_, value) =>
    typeof value === "number" && value % 1 ? +value.toPrecision(10) : value,
  );
}

/** A workout that was announced on the 15th is a dead letter, yet 0.1.0 took that day and the one before for known. */
function withUnknownDays(reply) {
  return JSON.parse(JSON.stringify(reply), (_, day) =>
    day?.incomplete && ["2026-11-14", "2026-11-15"].includes(day.date)
      ? { ...day, unknown: "stuck", load: day.load || null, incomplete: expect.arrayContaining(["load", "fitness"]) }
      : day,
  );
}

function schemaOf(path) {
  const sqlite = new Sqlite(path);
  onTestFinished(() => void sqlite.close());
  return sqlite.prepare("select name, sql from sqlite_schema where tbl_name not like 'kysely%' order by name").all();
}

describe.each(readdirSync(STORED))("the installation that %s left", (version) => {
  const recorded = JSON.parse(readFileSync(join(STORED, version, "recorded.json"), "utf8"));

  function copy() {
    const directory = scratchDirectory();
    cpSync(join(STORED, version, "data"), directory, { recursive: true });
    return { LAPWING_DATA_DIR: directory, database: join(directory, "lapwing.db") };
  }

  /** Its providers are out of reach, and its webhook endpoint is refused as a private address. */
  async function open({ worker }) {
    const env = { ...recorded.settings, ...createSimulator().settings(), LAPWING_DATA_DIR: copy().LAPWING_DATA_DIR };
    const transport = () => Promise.reject(new Error("No provider is here."));
    const app = await startApp(await openApp(env, { clock: manualClock(Date.parse(recorded.now)), transport }), {
      worker,
    });
    onTestFinished(app.stop);
    return { ...app, ...apiAt(app.url, { authorization: `Bearer ${recorded.key}` }) };
  }

  it("is migrated to the schema of a new one", async () => {
    const paths = [copy().database, join(scratchDirectory(), "new.db")];
    for (const path of paths) {
      const db = await openSqlite(path);
      await migrate(db).finally(() => db.destroy());
    }
    const [old, fresh] = paths.map(schemaOf);
    expect(old, "Add a migration or, if this version is unreleased, run `npm run fixture`.").toEqual(fresh);
  });

  it("gives its key and its coach the replies that it gave then", async () => {
    const app = await open({ worker: false });
    const { headers } = await apiAt(app.url, {}).call("POST", "/v1/session", recorded.signIn);
    const coach = apiAt(app.url, { cookie: cookieFrom(headers.getSetCookie()) });
    for (const [caller, replies] of [
      [app, recorded.replies],
      [coach, recorded.coachReplies],
    ]) {
      for (const [path, reply] of Object.entries(replies)) {
        const expected = version === "0.1.0" ? withUnknownDays(rounded(reply)) : rounded(reply);
        expect(rounded(await caller.ok("GET", path)), path).toMatchObject(expected);
      }
    }
  });

  it("has all its objects in the change feed", async () => {
    const app = await open({ worker: false });
    const { items, hasMore } = await app.ok("GET", "/v1/changes?limit=500");
    const tables = {
      athlete: "athletes",
      connection: "connections",
      activity: "activities",
      plan: "plans",
      comment: "comments",
    };
    for (const [kind, table] of Object.entries(tables)) {
      const rows = await app.deps.db.selectFrom(table).selectAll().orderBy("id").execute();
      expect(rows, kind).not.toEqual([]);
      const told = items.filter((item) => item.kind === kind).map(({ id, deleted }) => [id, deleted]);
      expect(told.sort()).toEqual(rows.map(({ id, hidden }) => [id, hidden === 1]));
    }
    expect(hasMore).toBe(false);
  });

  it("has its volume at once, and its zones and curves once its workouts have been read again", async () => {
    const read = async (app) => {
      const { items } = await app.ok("GET", "/v1/activities?limit=100");
      const { athleteId } = items.find(({ sport, avgHr }) => sport === "run" && avgHr);
      const legs = items.filter((one) => one.athleteId === athleteId).flatMap(({ legs }) => legs);
      const volume = await app.ok("GET", `/v1/athletes/${athleteId}/volume?by=year`);
      for (const amount of ["distanceM", "activeS", "load"]) {
        const sum = (all) => all.reduce((total, one) => total + (one[amount] ?? 0), 0);
        expect(sum(volume.items), amount).toBeCloseTo(sum(legs), 1);
      }
      const curve = await app.ok("GET", `/v1/athletes/${athleteId}/curves?sport=run&kind=heartRate`);
      return [volume.catchingUp, volume.items.some(({ zones }) => zones.heartRate.length > 0), curve.items.length > 0];
    };
    const atFirst = version === "0.1.0" ? [true, false, false] : [false, true, true];
    expect(await read(await open({ worker: false }))).toEqual(atFirst);
    const app = await open({ worker: true });
    await app.settle();
    expect(await read(app)).toEqual([false, true, true]);
  });

  it("finishes the upload that it had queued", async () => {
    const app = await open({ worker: true });
    await app.settle();
    const { items } = await app.ok("GET", `/v1/imports/${recorded.queuedImportId}/files`);
    expect(items).toMatchObject([{ result: "imported" }]);
  });

  it("is refused, with no byte changed, once a newer version has migrated it", async () => {
    const { LAPWING_DATA_DIR, database } = copy();
    new Sqlite(database).exec("insert into kysely_migration values ('9999_later', '2099-01-01T00:00:00.000Z')").close();
    const contents = () => [readdirSync(LAPWING_DATA_DIR, { recursive: true }), hash("sha256", readFileSync(database))];
    const before = contents();
    const { code, stderr } = await lapwing(["serve"], { LAPWING_DATA_DIR, LAPWING_PORT: "0" }).ended;
    expect([code, stderr]).toEqual([1, expect.stringContaining("newer version of Lapwing")]);
    expect(contents()).toEqual(before);
  });
});
