import { sql } from "kysely";
import { expect, it } from "vitest";
import { describeWithPostgres } from "../testing/storage.ts";
import { claimFirstJobs } from "./claim.ts";
import { enqueue } from "./enqueue.ts";
import { TASK, taskRig } from "./testing/tasks.ts";

const BACKLOG = Array.from({ length: 5000 }, (_, n) => `a${n}`);
/** Its long name makes an index of many pages. */
const BUSY_GROUP = "a".repeat(200);

async function pagesRead(tx) {
  const { rows } = await sql`
    select sum(pg_stat_get_xact_blocks_fetched(oid)) as pages from pg_class where relname ~ '^jobs($|_)'`.execute(tx);
  return rows[0].pages;
}

async function expectCheapClaim(deps, tx, group) {
  const before = await pagesRead(tx);
  expect(await claimFirstJobs(deps, tx, [`live:${group}`])).toMatchObject([{ payload: `"${group}1"` }]);
  expect((await pagesRead(tx)) - before).toBeLessThan(50);
}

describeWithPostgres("a claim on PostgreSQL reads none of another group's backlog", () => {
  it("when the statistics say that there is no other group", async () => {
    const { deps, add } = await taskRig("postgres");
    await add(BACKLOG, { group: BUSY_GROUP });
    await sql`analyze jobs`.execute(deps.db);
    await add(["b1"]);
    await deps.db.transact((tx) => expectCheapClaim(deps, tx, "b"));
  });

  it("when its plan was made while the queue was all but empty", async () => {
    const { deps, add } = await taskRig("postgres");
    await add(["b1"]);
    await sql`vacuum analyze jobs`.execute(deps.db);
    await add(["c1"]);
    await deps.db.transact(async (tx) => {
      await sql`set local plan_cache_mode = force_generic_plan`.execute(tx);
      await expectCheapClaim(deps, tx, "b");
      const backlog = BACKLOG.map((name) => TASK.job(name, { athleteId: null, lane: "live", group: BUSY_GROUP }));
      await enqueue(deps, tx, backlog);
      await expectCheapClaim(deps, tx, "c");
    });
  });
});
