import { sql } from "kysely";
import { lockAthlete } from "../../athletes/athletes.ts";
import type { Original } from "../../calendar/recording.ts";
import { enqueue } from "../../jobs/enqueue.ts";
import type { NewJob } from "../../jobs/job.ts";
import { dropped } from "../../jobs/outcome.ts";
import type { Tx } from "../../platform/db/database.ts";
import type { Platform } from "../../platform/platform.ts";
import { noticeJob } from "../notice-job.ts";
import { type Finding, itemIdOf, repeat } from "./examine.ts";
import type { Place } from "./findings.ts";
import { advanceImport, countsOf, displayable, filesIn, importRow, UPLOAD } from "./imports.ts";
import type { ImportKey } from "./incoming.ts";
import { standingsOf } from "./standing.ts";
import { TALLY } from "./tally.ts";

export interface Checkpoint {
  /** The place that the checkpoint before reached, and the one that this reaches. */
  from: Place;
  to: Place;
  findings: Finding[];
  unpacked: number;
  /** All is unpacked. */
  last?: boolean;
  /** The job that goes on from here. */
  next?: NewJob;
}

/** Stores some files' results, their jobs and the place reached as one, so a crash repeats and loses nothing. */
export function saveCheckpoint(deps: Platform, key: ImportKey, checkpoint: Checkpoint): Promise<void> {
  const { athleteId, importId } = key;
  const { from, to, unpacked, last, next } = checkpoint;
  return deps.db.transact(async (tx) => {
    await lockAthlete(tx, athleteId);
    const row = await importRow(tx, importId);
    if (row?.state !== "unpacking" || row.place !== JSON.stringify(from)) {
      throw dropped("Another run has taken the import over.");
    }

    const counts = countsOf(row);
    const before = filesIn(counts);
    const findings = await withoutRepeats(tx, checkpoint.findings);
    for (const { result } of findings) counts[result]++;
    const rows = findings.map(({ original: _original, path, cause, ...finding }, index) => ({
      ...finding,
      importId,
      position: before + index + 1,
      path: displayable(path),
      cause: cause && displayable(cause),
    }));
    if (rows.length > 0) await tx.insertInto("importFiles").values(rows).execute();

    const jobs = findings.flatMap(({ original }) => (original ? uploadJob(athleteId, original) : []));
    const span = { after: before, through: before + rows.length };
    if (jobs.length > 0) jobs.push(TALLY.job({ ...key, ...span }, { athleteId, lane: "bulk", key: importId }));
    await enqueue(deps, tx, next ? [...jobs, next] : jobs);
    const reached = { place: JSON.stringify(to), unpacked, counts: JSON.stringify(counts) };
    await advanceImport(deps, tx, row, last ? { ...reached, state: "importing", uploads: "[]" } : reached);
  });
}

/** A file is a duplicate too if its twin is still on its way, or arrived after it was examined. */
async function withoutRepeats(tx: Tx, findings: Finding[]): Promise<Finding[]> {
  const ids = findings.flatMap(({ original, recordingId }) => (original && recordingId) ?? []);
  if (ids.length === 0) return findings;
  const queued = await tx
    .selectFrom("importFiles")
    .select("recordingId as id")
    .where("result", "=", sql.lit("queued"))
    .where("recordingId", "in", ids)
    .execute();
  const stored = await standingsOf(tx, ids);
  const seen = new Set([...queued, ...stored].map(({ id }) => id));
  return findings.map((finding) => {
    const isRepeat = finding.original && seen.has(finding.recordingId);
    seen.add(finding.recordingId);
    const known = stored.find(({ id }) => id === finding.recordingId);
    return isRepeat ? repeat(finding, known) : finding;
  });
}

function uploadJob(athleteId: string, archived: Original): NewJob {
  const notice = { about: "workout", itemId: itemIdOf(archived), part: "file", revision: 0, summary: null } as const;
  // Repeats are already out, and the queue's own gate would drop a second try at a file that has just failed.
  return { ...noticeJob({ athleteId, source: UPLOAD, origin: "import", notice, archived }), queueKey: undefined };
}
