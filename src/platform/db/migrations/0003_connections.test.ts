import { join } from "node:path";
import pino from "pino";
import { expect, it, onTestFinished } from "vitest";
import { describeOnEngines, scratchStorage } from "../../../testing/storage.ts";
import { migrate } from "../migrate.ts";
import { openPostgres } from "../postgres.ts";
import { openSqlite } from "../sqlite.ts";
import { MIGRATIONS } from "./all.ts";

const upTo = (name) => ({ migrations: MIGRATIONS.filter((migration) => migration.name <= name) });
const numbers = (names, value) => Object.fromEntries(names.map((name) => [name, value]));

describeOnEngines("the connections that 0.1.0 stored", (engine) => {
  it("keep their pauses and parked jobs, and gain the gaps and verdicts that it left out", async () => {
    const { LAPWING_DATA_DIR, LAPWING_DATABASE_URL: url } = await scratchStorage(engine);
    const db = url
      ? openPostgres({ url, connections: 2, timeoutMs: 10_000 }, pino({ level: "silent" }))
      : await openSqlite(join(LAPWING_DATA_DIR, "lapwing.db"));
    onTestFinished(() => db.destroy());
    await migrate(db, upTo("0001_schema"));
    const add = (table, ...rows) => db.insertInto(table).values(rows).execute();
    const all = (table, order) => db.selectFrom(table).selectAll().orderBy(order).execute();

    const profile = { name: "Made-up", timeZone: "UTC", language: "en", createdAt: 1 };
    await add("athletes", ...["erased", "left", "paused", "uploads"].map((id) => ({ id, ...profile })));
    await add("connections", {
      ...{
        id: "c",
        athleteId: "paused",
        provider: "polar",
        providerUserId: "1",
        slot: "only",
        tokens: "",
        tokensId: "",
      },
      ...numbers(["renewedAt", "connectedAt", "nextCheckAt", "troubleSince"], 500),
      ...numbers(["historyFrom", "historyAnnounced", "historyUnqueued"], 3),
      ...{ trouble: "reconnectNeeded", historyState: "done", historyShortfall: "Too old." },
    });
    await add("syncGaps", { id: "g", athleteId: "paused", provider: "polar", beganAt: 600, endedAt: 614, lost: 1 });
    const parked = { kind: "sync", lane: "bulk", groupKey: "bulk:paused", state: "parked", parkedOn: "connection:c" };
    const payloads = [{ origin: "live" }, { origin: "history" }, { origin: "history", announced: true }];
    await add(
      "jobs",
      ...payloads.map((one) => ({ ...parked, payload: JSON.stringify(one), createdAt: 1, queuedAt: 1 })),
    );
    const recording = { itemId: "1", activityId: "a", startTime: 700, endTime: 800, parts: "{}" };
    await add(
      "recordings",
      { id: "1", athleteId: "left", source: "garmin", ...recording },
      { id: "2", athleteId: "uploads", source: "upload", ...recording },
    );
    const data = JSON.stringify({ provider: "strava", reason: "revoked" });
    await add("events", { position: 1, type: "connection.deleted", athleteId: "erased", data, createdAt: 900 });
    const view = JSON.stringify({ legs: [{ sport: "run", activeS: 3000, distanceM: 5500, load: 21 }] });
    const run = { athleteId: "uploads", sport: "run" };
    await add("activities", { id: "a", ...run, startTime: 700, localDate: "2026-11-15", hidden: 0, view });
    const link = { activityId: "a", manual: false, status: "onTarget", target: "durationS", ratio: 1 };
    const targets = { durationS: 3000, distanceM: 10_000, load: 75 };
    await add("plans", { id: "p", ...run, date: "2026-11-15", ...targets, link: JSON.stringify(link) });

    await migrate(db, upTo("0003_connections"));
    expect(await all("capabilities", "name")).toMatchObject([
      { name: "history", trouble: "reconnectNeeded", progress: "done", periodFrom: 3, shortfall: "Too old." },
      { name: "workouts", trouble: "reconnectNeeded", troubleSince: 500 },
    ]);
    expect((await all("jobs", "id")).map(({ parkedOn }) => parkedOn)).toEqual(
      ["workouts", "history", "workouts"].map((name) => `connection:c:${name}`),
    );
    expect(await all("syncGaps", "beganAt")).toMatchObject([
      { athleteId: "paused", reason: "beforeConnection", beganAt: 0, endedAt: 500 },
      { athleteId: "paused", reason: "paused", lost: 0 },
      { athleteId: "left", provider: "garmin", reason: "disconnected", beganAt: 800, endedAt: null },
      { athleteId: "erased", provider: "strava", reason: "revoked", beganAt: 900, endedAt: null },
    ]);
    const [plan] = await all("plans", "id");
    expect(JSON.parse(plan.link)).toEqual({ ...link, status: "farOff", target: "load", ratio: 0.28 });
  });
});
