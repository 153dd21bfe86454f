import type { Original } from "../../calendar/recording.ts";
import { capabilityFor } from "../../connections/capabilities.ts";
import type { ConnectionDeps } from "../../connections/deps.ts";
import { withSession } from "../../connections/session.ts";
import { enqueue } from "../../jobs/enqueue.ts";
import { isFileStoreKnownToFail, waitForFileStore } from "../../jobs/file-store.ts";
import { dropped } from "../../jobs/outcome.ts";
import { keepInJob } from "../../jobs/queries.ts";
import { SECOND } from "../../platform/clock.ts";
import type { Fetched } from "../../providers/provider.ts";
import type { Summary } from "../../vocabulary/workout.ts";
import { type ArchivedFile, archive, fromArchive, onceKeyOf } from "../archive.ts";
import { noticeJob, type SyncJob } from "../notice-job.ts";

export type Obtained =
  | Extract<Fetched, { found: "summary" | "deleted" }>
  /** `final` means that no retry could get other bytes. Without `files`, they are to be read from the archive. */
  | { found: "file"; originals: Original[]; files?: ArchivedFile[]; summary: Summary | null; final: boolean };

const WRITE_AGAIN_MS = 2 * SECOND;

/** Gets a notice's files into the archive, before anything tries to decode them. */
export async function obtainFiles(deps: ConnectionDeps, job: SyncJob): Promise<Obtained> {
  const { notice, archived } = job.payload;
  if (archived) return { found: "file", originals: [archived], summary: notice.summary, final: true };
  if (notice.singleUse) return obtainOnce(deps, job);
  return fetchFiles(deps, job, (content) => archive(deps, job.payload, content));
}

async function fetchFiles(
  deps: ConnectionDeps,
  job: SyncJob,
  store: (content: Uint8Array) => Promise<ArchivedFile>,
): Promise<Obtained> {
  const { notice } = job.payload;
  const request = { ...job.payload, capability: capabilityFor(job.payload) };
  const fetched = await withSession(deps, request, (provider, session) => {
    job.signal.throwIfAborted();
    return provider.fetch(session, notice, { last: job.lastAttempt });
  });
  job.step("fetched");
  if (fetched.found === "withheld") throw dropped("withheld", fetched.why);
  if (fetched.found !== "file") return fetched;

  const files = await Promise.all(fetched.originals.map(store));
  job.step("archived");
  return inHand(files, fetched.summary ?? notice.summary, job);
}

function inHand(files: ArchivedFile[], summary: Summary | null, { payload }: SyncJob): Obtained {
  const originals = files.map(({ original }) => original);
  return { found: "file", originals, files, summary, final: payload.notice.singleUse === true };
}

/** An address that serves one download is not spent lightly, and what it gave is kept where a retry can find it. */
async function obtainOnce(deps: ConnectionDeps, job: SyncJob): Promise<Obtained> {
  const { athleteId, source, notice, unarchived } = job.payload;
  const place = { athleteId, source, blobKey: onceKeyOf(job.payload, notice) };
  if (await isFileStoreKnownToFail(deps)) throw waitForFileStore(deps);
  const kept = unarchived
    ? await archive(deps, place, Buffer.from(unarchived, "base64"))
    : await fromArchive(deps, place.blobKey);
  if (kept) return inHand([kept], notice.summary, job);

  /** It lets go of the bytes only once the archive has them, or else the job's own row. */
  async function storeSomewhere(content: Uint8Array): Promise<ArchivedFile> {
    for (let tries = 0; ; tries++) {
      try {
        return await archive(deps, place, content);
      } catch (error) {
        if (await keepInDatabase(deps, job, content)) throw error;
      }
      await deps.clock.sleep(tries === 0 ? 0 : WRITE_AGAIN_MS, job.signal);
      job.signal.throwIfAborted();
    }
  }
  return job.uninterrupted(() => fetchFiles(deps, job, storeSomewhere));
}

async function keepInDatabase(deps: ConnectionDeps, job: SyncJob, content: Uint8Array): Promise<boolean> {
  const withFile = noticeJob({ ...job.payload, unarchived: Buffer.from(content).toString("base64") });
  try {
    await deps.db.transact(async (tx) => {
      if (!(await keepInJob(tx, job, withFile))) await enqueue(deps, tx, [{ ...withFile, queueKey: undefined }]);
    });
    return true;
  } catch (err) {
    job.log.error({ err }, "A download that cannot be repeated could not be stored. It is held in memory.");
    return false;
  }
}
