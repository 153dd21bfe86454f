import { capabilityFor } from "../../connections/capabilities.ts";
import type { ConnectionDeps } from "../../connections/deps.ts";
import { withSession } from "../../connections/session.ts";
import type { Job } from "../../jobs/job.ts";
import { rejected } from "../../jobs/outcome.ts";
import { idOf } from "../../platform/ids.ts";
import type { Fetched } from "../../providers/provider.ts";
import type { WorkoutNotice } from "../../vocabulary/notice.ts";
import type { Summary } from "../../vocabulary/workout.ts";
import type { Envelope } from "../notice-job.ts";
import { type ArchivedFile, archive, fromArchive, originalsPrefix } from "./archive.ts";

export type Obtained =
  | Exclude<Fetched, { found: "file" }>
  /** `final` means that no retry could get other bytes. */
  | { found: "file"; files: ArchivedFile[]; summary: Summary | null; final: boolean };

/** Gets a notice's files into the archive, before anything tries to decode them. */
export async function obtainFiles(deps: ConnectionDeps, job: Job<Envelope<WorkoutNotice>>): Promise<Obtained> {
  const { athleteId, source, notice, archived } = job.payload;
  // A single-use address serves one download, so that is kept where a retry can find it.
  const onceKey = notice.singleUse && originalsPrefix(athleteId, source) + idOf(notice.itemId, notice.detail);
  const keptKey = archived?.blobKey ?? onceKey;
  const kept = keptKey && (await fromArchive(deps, keptKey));
  if (kept)
    return {
      found: "file",
      files: [{ ...kept, original: archived ?? kept.original }],
      summary: notice.summary,
      final: true,
    };
  if (archived) throw rejected("The uploaded file is no longer in the archive.");

  const fetched = await withSession(
    deps,
    { ...job.payload, capability: capabilityFor(job.payload) },
    (provider, session) => provider.fetch(session, notice, { last: job.lastAttempt }),
  );
  job.step("fetched");
  if (fetched.found !== "file") return fetched;

  const place = { athleteId, source, blobKey: onceKey };
  const files = await Promise.all(fetched.originals.map((content) => archive(deps, place, content)));
  job.step("archived");
  return { found: "file", files, summary: fetched.summary ?? notice.summary, final: onceKey !== undefined };
}
