import { setImmediate as nextTurn } from "node:timers/promises";
import pino from "pino";
import { expect, it, vi } from "vitest";
import { DAY, HOUR, MINUTE, SECOND } from "../platform/clock.ts";
import { describeOnQueues } from "../testing/stacks.ts";
import { claimJobs } from "./claim.ts";
import { pruneDeadLetters, replayDeadLetter } from "./dead-letters.ts";
import { enqueue } from "./enqueue.ts";
import { failed, rejected, waitUntil } from "./outcome.ts";
import { wakeParked } from "./requeue.ts";
import { settleRuns } from "./settle.ts";
import { signal, TASK, taskRig } from "./testing/tasks.ts";

describeOnQueues("the job queue", (stack) => {
  it("runs a group's jobs one at a time and in order through retries, while other groups run in parallel", async () => {
    const active = new Map();
    const together = signal();
    let overlapped = false;
    const { add, start, pass, ran } = await taskRig(stack, async (name, run) => {
      overlapped ||= active.has(name[0]);
      active.set(name[0], name);
      if (active.size === 3) together.fire();
      await together.fired;
      active.delete(name[0]);
      return name === "a2" && run < 3 ? failed("providerDown", "Not yet.") : undefined;
    });
    start();
    start();
    await add(["a1", "b1", "a2", "c1", "a3", "b2"]);
    await pass(0);
    await pass(0);
    expect(ran.toSorted()).toEqual(["a1", "a2", "b1", "b2", "c1"]);

    await pass(5 * SECOND);
    await pass(30 * SECOND);
    await pass(0);
    expect(ran.filter((name) => name[0] === "a")).toEqual(["a1", "a2", "a2", "a2", "a3"]);
    expect(overlapped).toBe(false);
  });

  it("never keeps a live job behind the bulk lane", async () => {
    const live = signal();
    const { add, start, settle, ran } = await taskRig(stack, async (name) => {
      if (name === "a-live") live.fire();
      await live.fired;
    });
    start();
    await add(
      [..."abcdefghijkl"].map((group) => `${group}-bulk`),
      { lane: "bulk" },
    );
    await add(["a-live"]);
    await settle();
    expect(ran).toHaveLength(13);
  });

  it("drops a repeat for five minutes, within one transaction too, and no longer", async () => {
    const { add, start, pass, ran, deps } = await taskRig(stack);
    start();
    await add(["a1", "a2"], { queueKey: "same" });
    await pass(5 * MINUTE - 1);
    await add(["a3"], { queueKey: "same" });
    await pass(1);
    await add(["a4"], { queueKey: "same" });
    await pass(0);
    expect(ran).toEqual(["a1", "a4"]);
    expect(await deps.counters.totals()).toEqual([{ name: "duplicates", label: "queue", value: 2 }]);
  });

  it("writes no job, and spends no queue key, if the caller's transaction fails", async () => {
    const { add, start, settle, ran, deps } = await taskRig(stack);
    start();
    const broken = deps.db.transact(async (tx) => {
      await enqueue(deps, tx, [TASK.job("a1", { athleteId: null, lane: "live", queueKey: "key" })]);
      throw new Error("Changed my mind.");
    });
    await expect(broken).rejects.toThrow("Changed my mind.");
    await add(["a2"], { queueKey: "key" });
    await settle();
    expect(ran).toEqual(["a2"]);
  });

  it("charges no attempt for waits, and keeps a short one in line", async () => {
    const { add, start, pass, ran, dead } = await taskRig(stack, (name, run, now) =>
      name === "a1" && run <= 5 ? waitUntil(now + MINUTE, "rateLimited", "Rate limit.") : undefined,
    );
    start();
    await add(["a1", "a2"]);
    for (let minute = 0; minute < 5; minute++) await pass(MINUTE);
    expect(ran).toEqual(["a1", "a1", "a1", "a1", "a1", "a1", "a2"]);
    expect(await dead()).toEqual([]);
  });

  it("parks a long wait, which frees the group, never expires and can be woken early", async () => {
    const { add, start, pass, settle, ran, deps } = await taskRig(stack, (name, run, now) =>
      name !== "a3" && run === 1 ? waitUntil(now + 20 * DAY, "reconnectNeeded", "Paused.", name) : undefined,
    );
    start();
    await add(["a1", "a2", "a3"]);
    await pass(10 * DAY);
    expect(ran).toEqual(["a1", "a2", "a3"]);

    await deps.db.transact((tx) => wakeParked(deps, tx, "a2"));
    await settle();
    expect(ran.slice(3)).toEqual(["a2"]);
    await pass(10 * DAY);
    expect(ran.slice(3)).toEqual(["a2", "a1"]);
  });

  it("makes a rejected job a dead letter at once, keeps it 14 days, and lets the group go on", async () => {
    const { add, start, pass, ran, dead, deps } = await taskRig(stack, (name) =>
      name === "a1" ? rejected("undecodable", "Nonsense.") : undefined,
    );
    start();
    await add(["a1", "a2"]);
    await pass(14 * DAY);
    await pruneDeadLetters(deps, deps.clock.now());
    expect(ran).toEqual(["a1", "a2"]);
    expect(await dead()).toMatchObject([{ attempts: 1, cause: "Nonsense.", replaysAt: null }]);

    await pass(1);
    await pruneDeadLetters(deps, deps.clock.now());
    expect(await dead()).toEqual([]);
  });

  it("keeps for its full time a dead letter that had died before a long wait", async () => {
    const { add, start, pass, dead, deps } = await taskRig(stack, (_name, run, now) => {
      if (run <= 3) return failed("providerDown", "503");
      return run === 4 ? waitUntil(now + 20 * DAY, "reconnectNeeded", "Paused.") : rejected("providerRefused", "Gone.");
    });
    start();
    await add(["a1"]);
    for (const ms of [5 * SECOND, 30 * SECOND, 15 * MINUTE, 20 * DAY, HOUR]) await pass(ms);
    await pruneDeadLetters(deps, deps.clock.now());
    expect(await dead()).toMatchObject([{ cause: "Gone." }]);
  });

  it("replays dead letters by itself, and sooner if the fault was ours", async () => {
    let broken = true;
    const { add, start, pass, dead, ran } = await taskRig(stack, (name) => {
      if (broken && name === "b1") throw new Error("A bug.");
      return broken ? failed("providerDown", "503") : undefined;
    });
    start();
    await add(["a1", "b1"]);
    for (const ms of [5 * SECOND, 30 * SECOND]) await pass(ms);
    expect((await dead()).map((letter) => letter.cause)).toEqual(["A bug.", "503"]);

    broken = false;
    await pass(MINUTE);
    expect((await dead()).map((letter) => letter.cause)).toEqual(["503"]);
    await pass(14 * MINUTE);
    expect(await dead()).toEqual([]);
    expect(ran).toHaveLength(8);
  });

  it("does not put off a replay because the clock has moved by days since the job first died", async () => {
    let broken = true;
    const { add, start, pass, dead } = await taskRig(stack, () => (broken ? failed("providerDown", "503") : undefined));
    start();
    await add(["a1"]);
    for (const ms of [5 * SECOND, 30 * SECOND, 7 * DAY, 5 * SECOND, 30 * SECOND]) await pass(ms);
    expect(await dead()).toHaveLength(1);

    broken = false;
    await pass(15 * MINUTE);
    expect(await dead()).toEqual([]);
  });

  it("gives a replayed dead letter all its attempts, whatever its queue key", async () => {
    const { add, start, pass, dead, ran, deps } = await taskRig(stack, () => failed("providerDown", "No."));
    start();
    await add(["a1"], { queueKey: "key" });
    for (const ms of [5 * SECOND, 30 * SECOND]) await pass(ms);
    await replayDeadLetter(deps, (await dead())[0].id);
    for (const ms of [5 * SECOND, 30 * SECOND, MINUTE]) await pass(ms);
    expect(ran).toHaveLength(6);
  });

  it("runs what was queued before a long time with no worker", async () => {
    const { add, start, pass, settle, dead, ran } = await taskRig(stack);
    await add(["a1"]);
    await pass(8 * DAY);
    start();
    await settle();
    expect([ran, await dead()]).toEqual([["a1"], []]);
  });

  it("makes a dead letter of a job that hangs, aborts its signal, and lets the group go on", async () => {
    const signals = [];
    const { add, start, ran, dead, deps, settle } = await taskRig(stack, (name, _run, _now, job) => {
      if (name === "a2") return undefined;
      signals.push(job.signal);
      return new Promise(() => {});
    });
    const worker = start();
    await add(["a1", "a2"]);
    for (const attempt of [1, 2, 3]) {
      const settled = settle();
      await expect.poll(() => signals.length, { interval: 5, timeout: 20_000 }).toBe(attempt);
      // Time passes with no step as long as a lease, which would be taken for a dead worker.
      const lease = async () => (await deps.db.selectFrom("jobGroups").select("readyAt").executeTakeFirst()).readyAt;
      deps.clock.advance(TASK.deadlineMs / 2);
      await expect.poll(lease, { interval: 2, timeout: 20_000 }).toBe(deps.clock.now() + 30 * SECOND);
      expect(signals.at(-1).aborted).toBe(false);
      deps.clock.advance(TASK.deadlineMs / 2);
      await Promise.all([worker.idle(), settled]);
      expect(signals.at(-1).aborted).toBe(true);
      if (attempt < 3) deps.clock.advance(30 * SECOND);
    }
    await settle();
    expect(ran).toEqual(["a1", "a1", "a1", "a2"]);
    expect(await dead()).toMatchObject([{ attempts: 3, cause: expect.stringContaining("deadline") }]);
  });

  it("charges an attempt for each worker that dies, and ignores one that wakes after its lease", async () => {
    const { add, start, settle, pass, dead, ran, deps } = await taskRig(stack);
    await add(["a1", "a2"]);
    const claims = [];
    for (let death = 0; death < 3; death++) {
      claims.push(...(await claimJobs(deps, "live", 5)));
      expect(await claimJobs(deps, "live", 5)).toEqual([]);
      deps.clock.advance(30 * SECOND);
    }
    await settleRuns(deps, [{ job: claims[0], outcome: { is: "done", note: "done" }, startedAt: 0, steps: [] }]);
    start();
    await settle();
    expect(ran).toEqual(["a2"]);
    expect(await dead()).toMatchObject([{ attempts: 3, cause: expect.stringContaining("worker stopped") }]);

    await pass(MINUTE);
    expect([ran, await dead()]).toEqual([["a2", "a1"], []]);
  });

  it("keeps alive the lease of work that must not be interrupted, past its deadline", async () => {
    const [began, release] = [signal(), signal()];
    const { add, start, settle, ran, deps } = await taskRig(stack, (_name, _run, _now, job) => {
      began.fire();
      return job.uninterrupted(() => release.fired);
    });
    start();
    await add(["a1"]);
    await began.fired;
    for (let beat = 0; beat < 5; beat++) {
      deps.clock.advance(10 * SECOND);
      const lease = () => deps.db.selectFrom("jobGroups").select("readyAt").executeTakeFirst();
      await expect.poll(lease, { interval: 2, timeout: 20_000 }).toEqual({ readyAt: deps.clock.now() + 30 * SECOND });
    }
    expect(await claimJobs(deps, "live", 5)).toEqual([]);
    release.fire();
    await settle();
    expect(ran).toEqual(["a1"]);
  });

  it("hands back at no cost a job that outlasts a shutdown", async () => {
    const [began, closed] = [signal(), signal()];
    const { add, start, deps } = await taskRig(stack, async () => {
      began.fire();
      await closed.fired;
      throw new Error("The database is closed.");
    });
    const complaints = [];
    const log = pino({ level: "warn" }, { write: (line) => void complaints.push(line) });
    vi.spyOn(deps.log, "child").mockReturnValue(log);
    const worker = start();
    await add(["a1"]);
    await began.fired;

    let stopped = false;
    void worker.stop().then(() => {
      stopped = true;
    });
    const afterASecond = () => {
      deps.clock.advance(SECOND);
      return stopped;
    };
    await expect.poll(afterASecond, { interval: 20, timeout: 20_000 }).toBe(true);
    expect(await claimJobs(deps, "live", 5)).toMatchObject([{ attempts: 1 }]);

    closed.fire();
    await nextTurn();
    expect(complaints).toEqual([]);
  });
});
