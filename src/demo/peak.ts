import { createAthlete } from "../athletes/athletes.ts";
import { pendingJobs } from "../jobs/queries.ts";
import { laneStatuses } from "../jobs/status.ts";
import { MINUTE, SECOND } from "../platform/clock.ts";
import { connectWatch, type Rig, type Wearer } from "./club.ts";
import type { Peak } from "./state.ts";

const RUNNERS = 200;
const SAMPLE_MS = 100;
/** Longer than any of their runs, since a workout that began before its connection counts as history. */
const CONNECTED_MS = 45 * MINUTE;

export function newPeak(): Peak {
  return { phase: "gathering", runners: RUNNERS, stored: 0, elapsedS: 0, depths: [] };
}

/** A crowd from outside the club, whose figures it would ruin, finishes at once. `peak` is kept up to date. */
export async function runPeak(rig: Rig, peak: Peak): Promise<void> {
  const { clock, random } = rig.deps;
  const crowd = await gather(rig, peak.runners);
  const finishes = crowd.map(({ provider, user }) => {
    const webhooks = provider.webhooksFor(provider.record(user, { durationS: Math.round(1200 + random() * 900) }));
    return () => provider.send(webhooks);
  });
  await rig.settle();

  peak.phase = "running";
  const began = clock.now();
  let sent = false;
  const sending = Promise.all(finishes.map((finish) => finish())).then(() => {
    sent = true;
  });
  for (let over = false; !over && !rig.stopped.aborted; ) {
    const wasSent = sent;
    const { stored, underWay } = await progressOf(rig, crowd);
    const queued = (await laneStatuses(rig.deps)).find(({ lane }) => lane === "live")?.queued ?? 0;
    const elapsedS = (clock.now() - began) / SECOND;
    Object.assign(peak, { stored, elapsedS });
    peak.depths.push({ atS: elapsedS, queued });
    over = wasSent && underWay === 0;
    await clock.sleep(SAMPLE_MS, rig.stopped);
  }
  await sending;
}

function gather(rig: Rig, runners: number): Promise<Wearer[]> {
  const { clock } = rig.deps;
  const deps = { ...rig.deps, clock: { ...clock, now: () => clock.now() - CONNECTED_MS } };
  return Promise.all(
    Array.from({ length: runners }, async (_, turn) => {
      const name = `Made-up Sunday runner ${turn + 1}`;
      const { id } = await deps.db.transact((tx) => createAthlete(deps, tx, { name, timeZone: "UTC" }));
      return connectWatch({ ...rig, deps }, id, name, turn);
    }),
  );
}

/** A run counts as stored once nothing is left to do for it: a summary may be on the calendar before its file. */
async function progressOf({ deps: { db } }: Rig, crowd: Wearer[]): Promise<{ stored: number; underWay: number }> {
  const ids = crowd.map(({ athleteId }) => athleteId);
  const jobs = await pendingJobs(db, { groups: ids, source: true });
  const activities = await db.selectFrom("activities").select("athleteId").where("athleteId", "in", ids).execute();
  const unfinished = new Set(jobs.map(({ athleteId }) => athleteId));
  return {
    stored: activities.filter(({ athleteId }) => !unfinished.has(athleteId)).length,
    underWay: jobs.filter(({ state }) => state === "queued").length,
  };
}
