import { findCapability } from "../../connections/capabilities.ts";
import { connectionsHeldBy, labelOf, type Source } from "../../connections/connections.ts";
import type { ConnectionDeps } from "../../connections/deps.ts";
import { CATCH_UP_NIGHTS } from "../../connections/jobs.ts";
import { tendNights } from "../../connections/nights.ts";
import type { DeadLetter } from "../../jobs/dead-letters.ts";
import { enqueue } from "../../jobs/enqueue.ts";
import type { Job } from "../../jobs/job.ts";
import { waitUntil } from "../../jobs/outcome.ts";
import { HOUR, MINUTE } from "../../platform/clock.ts";
import type { NightNotice } from "../../vocabulary/notice.ts";
import { whileConnected } from "../catch-up/listed.ts";
import { type Envelope, noticeJob, SYNC_NIGHT } from "../notice-job.ts";
import { askProvider, commitNights, zoneOfSleeper } from "./road.ts";

/** When to come back for the part of a night that was not ready. After that the catch-up finds it. */
const LOOK_AGAIN_MS = [20 * MINUTE, 2 * HOUR];

/** The road of a night that a webhook told of. It needs no registry: storing a version twice changes nothing. */
export async function syncNight(deps: ConnectionDeps, job: Job<Envelope<NightNotice>>): Promise<void> {
  const { athleteId, source, notice } = job.payload;
  const zone = await zoneOfSleeper(deps.db, athleteId);
  if ("pushed" in notice) {
    const readings = deps.providers.get(source)?.nights?.read?.(notice.pushed, zone);
    if (readings) return commitNights(deps, job, { readings, mode: "pushed" });
    throw waitUntil(deps.clock.now() + HOUR, "providerOff", `${labelOf(source)} is turned off in the settings.`);
  }

  await ensureGranted(deps, job.payload);
  const found = await askProvider(deps, job.payload, (nights, session) => nights.fetch?.(session, notice.ask, zone));
  const { looks = 0 } = notice;
  const waitMs = found.unfinished ? LOOK_AGAIN_MS[looks] : undefined;
  await commitNights(deps, job, found, async (tx) => {
    if (waitMs === undefined) return;
    const again = noticeJob({ ...job.payload, notice: { ...notice, looks: looks + 1 } });
    await enqueue(deps, tx, [{ ...again, notBefore: deps.clock.now() + waitMs }]);
  });
}

/** A night can come before the job that follows the athlete's choice has run. */
async function ensureGranted(deps: ConnectionDeps, { athleteId, source }: Source): Promise<void> {
  const connection = (await connectionsHeldBy(deps.db, athleteId)).find(({ provider }) => provider === source);
  if (!connection || (await findCapability(deps.db, connection.id, "nights"))) return;
  await whileConnected(deps, connection.id, (tx, locked) => tendNights(deps, tx, locked));
}

export function isNightJob(kind: unknown): boolean {
  return kind === SYNC_NIGHT.name || kind === CATCH_UP_NIGHTS.name;
}

/** Whoever runs the installation may see that a night failed and why, but not whose it was. */
export function withoutSleeper(letter: DeadLetter): DeadLetter {
  return isNightJob(letter.kind) ? { ...letter, athleteId: null } : letter;
}
