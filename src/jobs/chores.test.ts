import { expect, it, onTestFinished } from "vitest";
import { HOUR, MINUTE } from "../platform/clock.ts";
import { listTroubles } from "../platform/troubles.ts";
import { testDeps } from "../testing/platform.ts";
import { describeOnEngines } from "../testing/storage.ts";
import { startChores } from "./chores.ts";

describeOnEngines("chores", (engine) => {
  it("run once a period however many processes there are, and despite one that fails", async () => {
    const deps = await testDeps(engine);
    let runs = 0;
    const chores = [
      { name: "broken", everyMs: HOUR, run: () => Promise.reject(new Error("Broken.")) },
      { name: "counting", everyMs: HOUR, run: async () => void runs++ },
    ];
    const processes = [1, 2, 3].map(() => startChores(deps, chores));
    for (const process of processes) onTestFinished(process.stop);

    for (const [ms, expected] of [
      [0, 1],
      [HOUR - 1, 1],
      [1, 2],
      [5 * HOUR, 3],
    ]) {
      deps.clock.advance(ms);
      await Promise.all(processes.map((process) => process.pass()));
      expect(runs).toBe(expected);
    }
    expect(await listTroubles(deps.db)).toMatchObject([{ kind: "chore", about: "broken", note: "Error: Broken." }]);
  });

  it("go on beside one that hangs, which is reported until it has run", async () => {
    const deps = await testDeps(engine);
    let [runs, hangs] = [0, true];
    const schedule = startChores(deps, [
      { name: "hanging", everyMs: MINUTE, run: () => new Promise((resolve) => hangs || resolve()) },
      { name: "counting", everyMs: MINUTE, run: async () => void runs++ },
    ]);
    for (const [ms, expected] of [
      [0, 1],
      [MINUTE, 2],
      [10 * MINUTE, 3],
    ]) {
      deps.clock.advance(ms);
      await expect.poll(() => runs, { interval: 2, timeout: 20_000 }).toBe(expected);
    }
    expect(await listTroubles(deps.db)).toMatchObject([{ about: "hanging" }]);

    hangs = false;
    deps.clock.advance(MINUTE);
    await expect.poll(() => runs, { interval: 2, timeout: 20_000 }).toBe(4);
    deps.clock.advance(10 * MINUTE);
    await schedule.pass().then(schedule.stop);
    expect(await listTroubles(deps.db)).toEqual([]);
  });
});
