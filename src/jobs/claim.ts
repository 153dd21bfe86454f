import type { Expression, ExpressionBuilder, Selectable, SqlBool } from "kysely";
import { SECOND } from "../platform/clock.ts";
import type { Tx } from "../platform/db/database.ts";
import { isIn, mostOf, preparedWrite } from "../platform/db/prepared.ts";
import type { Tables } from "../platform/db/schema/tables.ts";
import { LANES, type Lane } from "../platform/queue/lanes.ts";
import { deleteIfEmpty, queuedJobId, setLeases } from "./groups.ts";
import type { JobDeps, Lease } from "./job.ts";

export type ClaimedJob = Selectable<Tables["jobs"]> & { lease: Lease };

/** What one claim writes on all the groups that it takes. */
interface Terms {
  fence: string;
  readyAt: number;
}

const leaseReadyGroups = preparedWrite(
  (db, { lane, now, most, ...terms }: Terms & { lane: Lane; now: number; most: number }) => {
    const ready = db
      .selectFrom("jobGroups")
      .select("key")
      .where("lane", "=", lane)
      .where("readyAt", "<=", now)
      .orderBy("readyAt")
      .limit(mostOf(most))
      .forUpdate()
      .skipLocked();
    return db
      .updateTable("jobGroups")
      .set(terms)
      .where(isIn(db, "key", ready));
  },
);

/** The lanes are named so that the index applies. */
function isUnder(eb: ExpressionBuilder<Tables, "jobGroups">, { fence, readyAt }: Terms): Expression<SqlBool> {
  return eb("lane", "in", LANES).and("readyAt", "=", readyAt).and("fence", "=", fence);
}

const attemptFirstJobs = preparedWrite((db, terms: Terms) => {
  const firstJobs = db
    .selectFrom("jobGroups")
    .where((eb) => isUnder(eb, terms))
    .select((eb) => queuedJobId(eb, "first").as("id"));
  return db
    .updateTable("jobs")
    .set((eb) => ({ attempts: eb("attempts", "+", 1) }))
    .where(isIn(db, "id", firstJobs))
    .returningAll();
});

/** A group is left empty when its jobs are deleted from outside, as on a disconnection. */
const deleteEmptyGroups = preparedWrite((db, terms: Terms) => deleteIfEmpty(db).where((eb) => isUnder(eb, terms)));

/** Leases the groups that have waited longest, and takes the first job of each. */
export async function claimJobs(deps: JobDeps, lane: Lane, most: number): Promise<ClaimedJob[]> {
  const terms = newTerms(deps);
  const lease = leaseReadyGroups({ lane, now: deps.clock.now(), most, ...terms });
  return claimed(await deps.db.writeOnce(lease, deleteEmptyGroups(terms), attemptFirstJobs(terms)), terms);
}

/** The groups are locked and ready. */
export async function claimFirstJobs(deps: JobDeps, tx: Tx, keys: string[]): Promise<ClaimedJob[]> {
  if (keys.length === 0) return [];
  const terms = newTerms(deps);
  tx.send(setLeases({ keys, ...terms }));
  tx.send(deleteEmptyGroups(terms));
  return claimed(await attemptFirstJobs(terms).on(tx), terms);
}

function newTerms({ clock, newId, settings }: JobDeps): Terms {
  return { fence: newId(), readyAt: Math.round(clock.now() + settings.leaseS * SECOND) };
}

function claimed(jobs: Selectable<Tables["jobs"]>[], terms: Terms): ClaimedJob[] {
  return jobs
    .sort((a, b) => a.id - b.id)
    .map((job) => Object.assign(job, { lease: { groupKey: job.groupKey, fence: terms.fence } }));
}
