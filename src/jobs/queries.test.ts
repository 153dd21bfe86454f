import { expect, it, onTestFinished } from "vitest";
import { HOUR } from "../platform/clock.ts";
import { describeOnEngines } from "../testing/storage.ts";
import { enqueue } from "./enqueue.ts";
import { handle, jobKind } from "./job.ts";
import { cancelJobs, isLaneBusy, isPending, pendingJobs, pendingPayloads, replaceParked } from "./queries.ts";
import { TASK, taskRig } from "./testing/tasks.ts";
import { startWorker } from "./worker.ts";

describeOnEngines("asking the queue", (engine) => {
  it("finds and cancels by column, whatever signs a name holds", async () => {
    const { add, deps } = await taskRig(engine);
    await add(["a1"], { item: { source: "a_b", itemId: "x:%" } });
    await add(["a2"], { item: { source: "aXb", itemId: "x:1" }, lane: "bulk" });
    await add(["a3", "b1"], { key: "%" });
    const names = (filter) => pendingPayloads(deps.db, TASK, filter);

    expect(await pendingJobs(deps.db, { source: "a_b" })).toMatchObject([{ itemId: "x:%" }]);
    expect(await names({ groups: ["a"], source: true })).toEqual(["a1", "a2"]);
    expect(await names({ groups: ["a"], lanes: ["live"] })).toEqual(["a1", "a3"]);
    expect(await isPending(deps.db, { groups: [] })).toBe(false);
    await deps.db.transact((tx) => cancelJobs(tx, { groups: ["a"], key: "%" }));
    expect(await names({})).toEqual(["a1", "a2", "b1"]);
  });

  it("calls a lane busy when many groups have work in it, not when one has much", async () => {
    const { add, deps } = await taskRig(engine);
    const busy = () => Promise.all(["live", "bulk"].map((lane) => isLaneBusy(deps.db, lane)));
    await add([..."abcdefghijklmno"].flatMap((group) => [`${group}1`, `${group}2`]));
    expect(await busy()).toEqual([false, false]);
    await add(["p1"]);
    expect(await busy()).toEqual([true, false]);
  });

  it("replaces only the parked job of the same key", async () => {
    const { deps } = await taskRig(engine);
    const later = { athleteId: null, lane: "bulk", notBefore: deps.clock.now() + HOUR };
    for (const name of ["x1", "y1", "x2"]) {
      await deps.db.transact((tx) => replaceParked(deps, tx, TASK.job(name, { ...later, key: name[0] })));
    }
    expect(await pendingPayloads(deps.db, TASK, {})).toEqual(["y1", "x2"]);
  });
});

it("upgrades an older version's payload, and leaves a newer version's job waiting", async () => {
  const { deps } = await taskRig("sqlite");
  const upgrades = [(name) => ({ name }), (old) => ({ ...old, laps: 0 }), (old) => old];
  const kinds = [0, 1, 2, 3].map((known) => jobKind("run", { upgrades: upgrades.slice(0, known) }));
  const payloads = ["first", { name: "second" }, { name: "third", laps: 3 }, { name: "fourth" }];
  const jobs = kinds.map((kind, index) => kind.job(payloads[index], { athleteId: null, lane: "live" }));
  await deps.db.transact((tx) => enqueue(deps, tx, jobs));

  const ran = [];
  const worker = startWorker(deps, [handle(kinds[2], async ({ payload }) => void ran.push(payload))]);
  onTestFinished(worker.stop);
  await worker.idle();
  expect(ran).toEqual([{ name: "first", laps: 0 }, { name: "second", laps: 0 }, payloads[2]]);
  expect(await pendingJobs(deps.db, {})).toMatchObject([{ state: "queued", cause: expect.stringMatching(/newer/) }]);
});
