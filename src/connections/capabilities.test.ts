import { describe, expect, it } from "vitest";
import { HOUR, MINUTE } from "../platform/clock.ts";
import { ProviderError } from "../providers/errors.ts";
import { testApp } from "../testing/app.ts";
import { oneThat, sceneOf } from "./testing/athlete.ts";

const listing = oneThat(({ history }) => history.arrivesBy === "list" && history.reachDays === null);
const statesOf = ({ capabilities }) => Object.fromEntries(capabilities.map(({ name, reason }) => [name, reason]));

async function withPastWorkout(prepare) {
  const app = await testApp("sqlite", { providers: [listing] });
  const scene = sceneOf(app, listing, await app.athlete(), app.sim.provider(listing).addUser());
  const past = scene.record({ start: app.clock.now() - 240 * HOUR });
  const mend = prepare(scene);
  await app.ok("POST", `/v1/athletes/${scene.athleteId}/connections`, { provider: listing, ...scene.user });
  await app.settle();
  return { ...scene, past, mend };
}

describe("a connection's capabilities", () => {
  it("pause one at a time when a permission is missing, and resume by themselves", async () => {
    const scene = await withPastWorkout(({ provider: { history } }) => {
      const { page } = history;
      history.page = () => Promise.reject(new ProviderError({ kind: "forbidden" }, "No history for you."));
      return () => Object.assign(history, { page });
    });
    const live = await scene.finish();
    expect(await scene.calendar()).toEqual([live.id]);
    const connection = await scene.connection();
    expect(statesOf(connection)).toEqual({ workouts: null, history: "permissionMissing" });
    expect(connection).toMatchObject({
      state: "active",
      health: { code: "ok" },
      history: { shortfall: { code: "providerRefused", message: "No history for you." } },
    });
    expect(await scene.events("connection.needsAttention")).toEqual([]);

    scene.mend();
    await scene.app.pass(20 * MINUTE, 10 * MINUTE);
    expect(await scene.calendar()).toEqual([scene.past.id, live.id]);
    expect(statesOf(await scene.connection())).toEqual({ workouts: null, history: null });
  });

  it("pause and resume together when the tokens die", async () => {
    const scene = await withPastWorkout(({ remote }) => remote.inject({ kind: "revoked" }).clear);
    expect(statesOf(await scene.connection())).toEqual({ workouts: "reconnectNeeded", history: "reconnectNeeded" });
    expect(await scene.events("connection.needsAttention")).toHaveLength(1);

    scene.mend();
    await scene.app.pass(20 * MINUTE, 10 * MINUTE);
    expect(statesOf(await scene.connection())).toEqual({ workouts: null, history: null });
    expect(await scene.calendar()).toEqual([scene.past.id]);
  });
});
