import { expect, it, onTestFinished } from "vitest";
import { DAY } from "../platform/clock.ts";
import { testDeps } from "../testing/platform.ts";
import { describeOnEngines, describeWithPostgres } from "../testing/storage.ts";
import { startConsumer } from "./consume.ts";
import { eventsAfter, opened } from "./log.ts";
import { announce } from "./outbox.ts";
import { pruneEvents } from "./prune.ts";
import { startTail } from "./tail.ts";

async function setUp(engine) {
  const deps = await testDeps(engine);
  // Written directly, so that the log starts empty.
  const id = deps.newId();
  await deps.db
    .insertInto("athletes")
    .values({ id, name: "Made up", timeZone: "UTC", language: "en", createdAt: 0 })
    .execute();
  const tail = await startTail(deps);
  onTestFinished(tail.stop);
  const heard = [];
  tail.listen((events) => heard.push(...events.map((event) => opened(event).data.n)));
  const tell = (tx, n) => announce(deps, tx, [{ type: "training.updated", athleteId: id, data: { n } }]);
  return { deps, tail, heard, tell };
}

describeWithPostgres("the event log on PostgreSQL", () => {
  it("skips no event that commits after one written later", async () => {
    const { deps, tail, heard, tell } = await setUp("postgres");
    await deps.db.transact(async (slow) => {
      tell(slow, 1);
      await deps.db.transact(async (quick) => tell(quick, 2));
      await tail.catchUp();
      expect(heard).toEqual([2]);
    });
    await tail.catchUp();
    expect(heard).toEqual([2, 1]);
  });
});

describeOnEngines("the event log", (engine) => {
  it("is pruned after seven days, but only as far as every consumer has read", async () => {
    const { deps, tail, tell } = await setUp(engine);
    const kept = async () => (await eventsAfter(deps.db, 0, 10)).map((event) => opened(event).data.n);
    for (const n of [1, 2]) await deps.db.transact(async (tx) => tell(tx, n));
    deps.clock.advance(7 * DAY + 1);
    await deps.db.transact(async (tx) => tell(tx, 3));
    await tail.catchUp();

    await deps.db.insertInto("eventCursors").values({ name: "slow", position: 1 }).execute();
    await pruneEvents(deps, deps.clock.now());
    expect(await kept()).toEqual([2, 3]);
    await deps.db.updateTable("eventCursors").set({ position: 3 }).execute();
    await pruneEvents(deps, deps.clock.now());
    expect(await kept()).toEqual([3]);
  });

  it("gives a consumer each event once and in order, across processes and after its own failure", async () => {
    const { deps, tail, tell } = await setUp(engine);
    const consumed = [];
    let failures = 1;
    const consumer = {
      name: "test",
      async consume(tx, events) {
        tx.afterCommit(() => consumed.push(...events.map((event) => opened(event).data.n)));
        if (failures-- > 0) throw new Error("Broken, once.");
      },
    };
    const processes = [1, 2].map(() => startConsumer(deps, tail, consumer));
    for (const process of processes) onTestFinished(process.stop);

    const numbers = Array.from({ length: 30 }, (_, n) => n);
    for (const n of numbers) await deps.db.transact(async (tx) => tell(tx, n));
    await tail.catchUp();
    await Promise.all(processes.map((process) => process.pass()));
    expect(consumed).toEqual(numbers);
  });
});
