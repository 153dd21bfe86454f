import { legsOf } from "../../calendar/recording.ts";
import type { ConnectionDeps } from "../../connections/deps.ts";
import { enqueue } from "../../jobs/enqueue.ts";
import { failed, waitUntil } from "../../jobs/outcome.ts";
import { SECOND } from "../../platform/clock.ts";
import { noticeJob, type SyncJob } from "../notice-job.ts";
import { awaitArchiving } from "./await-file.ts";
import { commitDeletion, commitParts } from "./commit.ts";
import { clockFault, filePartOf } from "./file-part.ts";
import { obtainFiles } from "./obtain.ts";
import { type Claim, claimItem, releaseClaim } from "./registry.ts";

/** How a journey can end well. Anything else that it ends with is a sentence. */
export const ENDINGS = ["stored", "summaryOnly", "duplicate", "deleted"] as const;
type Ending = (typeof ENDINGS)[number];

/** The one road that every notice takes. */
export async function syncWorkout(deps: ConnectionDeps, job: SyncJob): Promise<Ending> {
  const claim = await claimItem(deps, job);
  if (claim === "held")
    throw waitUntil(deps.clock.now() + 2 * SECOND, "otherWork", "Another job is working on this workout.");
  if (claim === "completed") {
    deps.counters.add("duplicates", "registry");
    return "duplicate";
  }
  job.step("claimed");

  try {
    const ending = await store(deps, job, claim);
    job.step("committed");
    return ending;
  } catch (error) {
    const takenOver = !(await releaseClaim(deps, claim));
    // Whoever took over found the address spent and settled for the summary, while the file went to the archive here.
    if (takenOver && job.payload.notice.singleUse) {
      await deps.db.transact((tx) => enqueue(deps, tx, [{ ...noticeJob(job.payload), queueKey: undefined }]));
    }
    throw error;
  }
}

async function store(deps: ConnectionDeps, job: SyncJob, claim: Claim): Promise<Ending> {
  const envelope = job.payload;
  const { notice } = envelope;
  if (envelope.parts) {
    const wrongClock = clockFault({ legs: legsOf(envelope.parts) }, deps.clock.now());
    if (wrongClock) throw failed("wrongClock", wrongClock);
    await commitParts(deps, envelope, claim, envelope.parts);
    return "stored";
  }
  if (notice.part === "summary" && notice.summary) {
    await commitParts(deps, envelope, claim, { summary: { summary: notice.summary, edited: notice.revision !== 0 } });
    return "stored";
  }

  const obtained = await obtainFiles(deps, job);
  if (obtained.found === "deleted") {
    await commitDeletion(deps, envelope, claim);
    return "deleted";
  }
  if (obtained.found === "summary") {
    if (notice.singleUse && job.isRetry) await awaitArchiving(deps, envelope);
    const file = { originals: [], workout: null, summary: obtained.summary, missing: obtained.why };
    await commitParts(deps, envelope, claim, { file });
    return "summaryOnly";
  }

  const file = await filePartOf(deps, job, obtained);
  job.step("decoded");
  await commitParts(deps, envelope, claim, { file });
  return "stored";
}
