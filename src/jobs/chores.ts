import { setImmediate as nextTurn } from "node:timers/promises";
import { MINUTE, SECOND } from "../platform/clock.ts";
import { type Loop, startLoop } from "../platform/loop.ts";
import type { Platform } from "../platform/platform.ts";
import { clearTrouble, noteTrouble } from "../platform/troubles.ts";
import { CLOCK_SLACK_MS, trustedNow } from "./trusted-time.ts";

/** Short work on a schedule. Anything slow, or that must not be missed, is a job that the chore enqueues. */
export interface Chore {
  name: string;
  everyMs: number;
  /** Its running is taken as the sign that no webhook was missed, so it is left to the processes that take them. */
  vouchesForWebhooks?: true;
  /** Whatever it deletes for its age, it measures from `trustedNow` and not from the clock. */
  run(trustedNow: number): Promise<void>;
}

/** A chore that takes longer is reported, and may be started again. */
const DEADLINE_MS = 10 * MINUTE;
const SHUTDOWN_GRACE_MS = 10 * SECOND;

/** Chores run side by side. However many processes do this, each starts once in its period, and at once if overdue. */
export function startChores(deps: Platform, chores: Chore[]): Pick<Loop, "pass" | "stop"> {
  const { db, clock, log } = deps;
  const running = new Map<Chore, { startedAt: number; passes: number; ended: Promise<void> }>();
  const allEnded = (): Promise<unknown> => Promise.all([...running.values()].map(({ ended }) => ended));

  function report({ name }: Chore, err: unknown): Promise<void> {
    log.error({ err }, `"${name}" failed.`);
    // If this cannot be written either, the log has it.
    return noteTrouble(deps, { kind: "chore", about: name }, String(err)).catch(() => {});
  }

  function start(chore: Chore, trusted: number): void {
    const ended = chore
      .run(trusted)
      .then(() => clearTrouble(db, { kind: "chore", about: chore.name }))
      .catch((error: unknown) => report(chore, error))
      .finally(() => running.get(chore)?.ended === ended && running.delete(chore));
    running.set(chore, { startedAt: clock.now(), passes: 0, ended });
  }

  const loop = startLoop(deps, { name: "schedule", everyMs: 5 * SECOND }, async () => {
    const trusted = await trustedNow(deps);
    for (const [chore, run] of running) {
      // At the first pass it may be the clock that has jumped, as when a laptop wakes.
      if (++run.passes === 1 || Math.abs(clock.now() - run.startedAt) < DEADLINE_MS) continue;
      running.delete(chore);
      await report(chore, new Error("It has not ended."));
    }
    const schedule = new Map((await db.selectFrom("chores").selectAll().execute()).map((row) => [row.name, row.dueAt]));
    for (const chore of chores) {
      if (running.has(chore) || !(await claimChore(deps, chore, schedule.get(chore.name)))) continue;
      start(chore, trusted);
      // SQLite answers without yielding, so all that are due would otherwise hold up a webhook together.
      await nextTurn();
    }
  });

  return {
    async pass() {
      await loop.pass();
      await allEnded();
    },
    async stop() {
      await loop.stop();
      const grace = new AbortController();
      await Promise.race([allEnded(), clock.sleep(SHUTDOWN_GRACE_MS, grace.signal)]);
      grace.abort();
    },
  };
}

/** A chore that is due more than its period from now was scheduled by a clock that was ahead. */
async function claimChore({ db, clock }: Platform, { name, everyMs }: Chore, known = 0): Promise<boolean> {
  const now = clock.now();
  const dueAt = now + everyMs;
  if (known > now && known <= dueAt + CLOCK_SLACK_MS) return false;
  const ours = await db
    .insertInto("chores")
    .values({ name, dueAt })
    .onConflict((row) => row.column("name").doUpdateSet({ dueAt }).where("chores.dueAt", "=", known))
    .returning("name")
    .executeTakeFirst();
  return ours !== undefined;
}
