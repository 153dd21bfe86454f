import { expect, it } from "vitest";
import { createAthlete } from "../athletes/athletes.ts";
import { DAY } from "../platform/clock.ts";
import { testDeps } from "../testing/platform.ts";
import { describeOnEngines } from "../testing/storage.ts";
import { eventsAfter, opened } from "./log.ts";
import { announce } from "./outbox.ts";
import { pruneEvents } from "./prune.ts";

describeOnEngines("pruning events", (engine) => {
  it("goes on past one that a wrong clock dated, and loses none to a clock that is wrong", async () => {
    const deps = await testDeps(engine);
    const { id } = await deps.db.transact((tx) => createAthlete(deps, tx, { name: "Made up", timeZone: "UTC" }));
    await deps.db.deleteFrom("events").execute();
    const start = deps.clock.now();
    async function keptOn(day) {
      await pruneEvents(deps, start + day * DAY);
      return (await eventsAfter(deps.db, 0, 10)).map((event) => opened(event).data.day);
    }
    for (const day of [0, 365, 1, 5, -365, 6]) {
      deps.clock.advance(start + day * DAY - deps.clock.now());
      await deps.db.transact(async (tx) => announce(deps, tx, [{ type: "test", athleteId: id, data: { day } }]));
    }
    expect(await keptOn(-365)).toHaveLength(6);
    expect(await keptOn(9)).toEqual([5, -365, 6]);
  });
});
