import { sql } from "kysely";
import { DAY, HOUR, MINUTE, SECOND } from "../platform/clock.ts";
import { LANES } from "../platform/queue/lanes.ts";
import type { Chore } from "./chores.ts";
import { pruneDeadLetters } from "./dead-letters.ts";
import { watchFileStore } from "./file-store.ts";
import type { JobDeps } from "./job.ts";
import { requeueDue } from "./requeue.ts";
import { CLOCK_SLACK_MS } from "./trusted-time.ts";

const RUNS_KEPT_MS = 30 * DAY;

export function jobChores(deps: JobDeps): Chore[] {
  const { db, clock } = deps;
  return [
    { name: "requeue due jobs", everyMs: 5 * SECOND, run: () => requeueDue(deps) },
    { name: "watch the file store", everyMs: 15 * SECOND, run: () => watchFileStore(deps) },
    { name: "correct job times", everyMs: MINUTE, run: () => correctTimes(deps) },
    { name: "prune dead letters", everyMs: HOUR, run: (now) => pruneDeadLetters(deps, now) },
    {
      name: "prune queue keys",
      everyMs: MINUTE,
      async run() {
        const now = clock.now();
        await db
          .deleteFrom("queueKeys")
          .where((eb) => eb.not(eb.between("expiresAt", now + 1, now + HOUR)))
          .execute();
      },
    },
    {
      name: "prune job runs",
      everyMs: HOUR,
      async run(now) {
        await db
          .deleteFrom("jobRuns")
          .where("endedAt", "<", now - RUNS_KEPT_MS)
          .execute();
      },
    },
  ];
}

/** A wait or a lease that began in the future was set by a clock that was ahead. It is counted from now instead. */
async function correctTimes({ db, clock, settings }: JobDeps): Promise<void> {
  const now = clock.now();
  const future = now + CLOCK_SLACK_MS;
  await db
    .updateTable("jobs")
    .set({ dueAt: sql`due_at - queued_at + ${now}`, diedAt: sql`died_at - queued_at + ${now}`, queuedAt: now })
    .where("dueAt", ">", future)
    .where("queuedAt", ">", future)
    .execute();
  // Nothing waits this long, unless it was told to by a time that such a clock wrote.
  await db
    .updateTable("jobs")
    .set({ dueAt: now })
    .where("dueAt", ">", now + 30 * DAY)
    .execute();
  const leaseMs = Math.round(settings.leaseS * SECOND);
  const longestMs = Math.round(Math.max(leaseMs, ...settings.retryDelaysS.map((delayS) => delayS * SECOND)));
  await db
    .updateTable("jobGroups")
    .set({ readyAt: now + leaseMs, resentAt: null })
    .where("lane", "in", LANES)
    .where("readyAt", ">", future + longestMs)
    .execute();
}
