import { setImmediate as nextTurn } from "node:timers/promises";
import fc from "fast-check";
import { sql } from "kysely";
import { expect, it } from "vitest";
import { changeAthlete, createAthlete, getAthlete } from "../athletes/athletes.ts";
import { Athlete } from "../http/objects.ts";
import { readChanges, withVersions } from "../http/versions.ts";
import { createPlan } from "../plans/create.ts";
import { deletePlan, editPlan } from "../plans/edit.ts";
import { iso } from "../platform/clock.ts";
import { preparedWrite } from "../platform/db/prepared.ts";
import { Refusal } from "../platform/refusal.ts";
import { beginErasure } from "../privacy/erase.ts";
import { testDeps } from "../testing/platform.ts";
import { describeOnEngines } from "../testing/storage.ts";
import { noteChanges } from "./outbox.ts";

const PROFILE = { name: "Made up", timeZone: "UTC" };

/** Holds a transaction between taking its positions and committing, which is when a reader could be led past it. */
const linger = preparedWrite((db, { ms }) =>
  db.selectNoFrom((db.engine === "postgres" ? sql`pg_sleep(${ms} / 1000.0)` : sql`${ms}`).as("slept")),
);

class RolledBack extends Error {}

const step = fc.record({
  does: fc.constantFrom("rename", "rename", "share", "rollBack", "plan", "plan", "edit", "delete", "erase"),
  which: fc.nat(20),
  turns: fc.nat(6),
  ms: fc.nat(6),
});

describeOnEngines("the change feed", (engine) => {
  it("skips no change, however writers and readers interleave", async () => {
    const deps = await testDeps(engine);
    const date = iso(deps.clock.now()).slice(0, 10);
    const readers = [1, 2].map(() => ({ cursor: undefined, copy: new Map() }));
    let names = 0;

    async function write(athletes, plans, { does, which, turns, ms }) {
      const [athleteId, planId, name] = [athletes[which % athletes.length], plans[which % plans.length], `${names++}`];
      async function rename(tx) {
        await changeAthlete(deps, tx, athleteId, { name });
        for (let turn = 0; turn < turns; turn++) await nextTurn();
        if (does === "rollBack") throw new RolledBack();
        tx.beforeCommit(() => [linger({ ms })], []);
      }
      if (does === "share") await deps.db.transactFor(athleteId, rename);
      else if (does === "plan")
        plans.push((await createPlan(deps, athleteId, { date, sport: "run", name, load: 9 })).id);
      else if (does === "edit" && planId) await editPlan(deps, planId, { name });
      else if (does === "delete" && planId) await deletePlan(deps, planId);
      else if (does === "erase" && which < 7) await beginErasure(deps, athleteId);
      else await deps.db.transact(rename);
    }

    async function read(reader, limit) {
      const page = await readChanges(deps, { cursor: reader.cursor, limit });
      for (const item of page.items) {
        expect(item.version).toBeGreaterThan(reader.copy.get(item.id)?.version ?? 0);
        reader.copy.set(item.id, item);
      }
      reader.cursor = page.nextCursor;
      return page.hasMore;
    }

    async function stored() {
      const athletes = deps.db.selectFrom("athletes").where("erasingSince", "is", null);
      const plans = deps.db.selectFrom("plans").where("athleteId", "in", athletes.select("id"));
      const rows = await athletes
        .select(["id", "name"])
        .unionAll(plans.select(["id", "name"]))
        .execute();
      return new Map(rows.map(({ id, name }) => [id, name]));
    }

    const writers = fc.array(fc.array(step, { minLength: 1, maxLength: 6 }), { minLength: 2, maxLength: 5 });
    const property = fc.asyncProperty(writers, fc.integer({ min: 1, max: 4 }), async (scripts, limit) => {
      const made = await Promise.all([1, 2, 3].map(() => deps.db.transact((tx) => createAthlete(deps, tx, PROFILE))));
      const [athletes, plans] = [made.map(({ id }) => id), []];
      let writing = true;
      const reading = readers.map(async (reader, index) => {
        while (writing) await read(reader, index === 0 ? limit : 500).then(() => nextTurn());
        while (await read(reader, limit));
      });
      const written = scripts.map(async (script) => {
        for (const one of script) {
          await write(athletes, plans, one).catch((error) => {
            if (!(error instanceof RolledBack || (error instanceof Refusal && error.status === 404))) throw error;
          });
        }
      });
      await Promise.all([...reading, Promise.all(written).finally(() => (writing = false))]);
      for (const { copy } of readers) {
        const held = [...copy.values()].filter(({ deleted }) => !deleted);
        expect(new Map(held.map(({ id, data }) => [id, data.name]))).toEqual(await stored());
      }
    });
    await fc.assert(property, { seed: 19, numRuns: 30, endOnFailure: true });
  }, 60_000);

  it("never gives an old object a new version, nor a new version to a write that changed nothing", async () => {
    const deps = await testDeps(engine);
    const { id } = await deps.db.transact((tx) => createAthlete(deps, tx, PROFILE));
    const rename = () => deps.db.transact((tx) => changeAthlete(deps, tx, id, { name: "Renamed" }));
    const overtaken = () => getAthlete(deps.db, id).finally(rename);
    expect(await withVersions(deps, { reply: Athlete }, overtaken)).toMatchObject({ name: "Renamed", version: 2 });
    expect(await withVersions(deps, { reply: Athlete }, rename)).toMatchObject({ version: 2 });
  });

  it("keeps an erased athlete's objects deleted, whatever is announced late", async () => {
    const deps = await testDeps(engine);
    const { id: athleteId } = await deps.db.transact((tx) => createAthlete(deps, tx, PROFILE));
    const { id } = await createPlan(deps, athleteId, {
      date: iso(deps.clock.now()).slice(0, 10),
      sport: "run",
      load: 9,
    });
    await beginErasure(deps, athleteId);
    await deps.db.transact(async (tx) => noteChanges(tx, [{ kind: "plan", id, athleteId, deleted: false }]));
    expect((await readChanges(deps, { limit: 9 })).items).toMatchObject([
      { id: athleteId, deleted: true, data: null },
      { id, deleted: true, data: null },
    ]);
  });
});

it("refuses a cursor that is damaged, or ahead of the database", async () => {
  const deps = await testDeps("sqlite");
  await deps.db.transact((tx) => createAthlete(deps, tx, PROFILE));
  const { nextCursor: cursor } = await readChanges(deps, { limit: 1 });
  await expect(readChanges(deps, { cursor: cursor.slice(0, -4), limit: 1 })).rejects.toMatchObject({ status: 400 });
  await deps.db.updateTable("eventCursors").set({ position: 0 }).execute();
  await expect(readChanges(deps, { cursor, limit: 1 })).rejects.toMatchObject({ status: 410 });
});
