import { type Athlete, lockAthlete } from "../../athletes/athletes.ts";
import { legsOf, type Recording } from "../../calendar/recording.ts";
import { regroup } from "../../calendar/regroup.ts";
import { recordingOrBlank } from "../../calendar/stored-recordings.ts";
import type { Bookmark } from "../../formats/unpack.ts";
import { enqueue } from "../../jobs/enqueue.ts";
import type { NewJob } from "../../jobs/job.ts";
import { dropped, EndJob } from "../../jobs/outcome.ts";
import { recordAsDone } from "../../jobs/runs.ts";
import { mayHaveCommitted, type Tx } from "../../platform/db/database.ts";
import type { Platform } from "../../platform/platform.ts";
import { Refusal } from "../../platform/refusal.ts";
import type { WorkoutNotice } from "../../vocabulary/notice.ts";
import { noticeJob } from "../notice-job.ts";
import { clockFault } from "../pipeline/file-part.ts";
import type { Examined } from "./examine.ts";
import { advanceImport, countsOf, displayable, filesIn, importRow, UPLOAD } from "./imports.ts";
import type { ImportKey } from "./incoming.ts";
import { type News, newsIn } from "./news.ts";
import { resultsOf, TALLY } from "./tally.ts";

export interface Checkpoint {
  /** The place that the checkpoint before reached, and the one that this reaches. */
  from: Bookmark | null;
  to: Bookmark | null;
  examined: Examined[];
  unpacked: number;
  /** All is unpacked. */
  last?: boolean;
  /** The job that goes on from here. */
  next?: NewJob;
}

/** So many workouts hold the database, and on SQLite the event loop, for a few milliseconds. */
export const WORKOUTS_PER_CHECKPOINT = 6;

/**
 * Stores some workouts, their files' results and the place reached as one, so a crash repeats and loses nothing. If
 * that fails, each workout gets a job, so that the one at fault fails alone.
 */
export async function saveCheckpoint(deps: Platform, key: ImportKey, checkpoint: Checkpoint): Promise<void> {
  try {
    await deps.db.transact((tx) => save(deps, tx, key, checkpoint));
  } catch (err) {
    if (mayHaveCommitted(err) || err instanceof EndJob || err instanceof Refusal) throw err;
    deps.log.warn({ err }, "Some imported workouts could not be stored together. Each is tried alone.");
    await deps.db.transact((tx) => save(deps, tx, key, checkpoint, { alone: true }));
  }
}

async function save(
  deps: Platform,
  tx: Tx,
  key: ImportKey,
  checkpoint: Checkpoint,
  { alone = false } = {},
): Promise<void> {
  const { athleteId, importId } = key;
  const { from, to, unpacked, last, next } = checkpoint;
  const athlete = await lockAthlete(tx, athleteId);
  const row = await importRow(tx, importId);
  if (row?.state !== "unpacking" || row.place !== JSON.stringify(from)) {
    throw dropped("otherWork", "Another run has taken the import over.");
  }

  const news = await newsIn(tx, key, checkpoint.examined);
  const byJobs = alone || needJobs(news, deps.clock.now());
  const results = byJobs ? news.rows : await store(deps, tx, athlete, news);

  const counts = countsOf(row);
  const before = filesIn(counts);
  for (const { result } of results) counts[result]++;
  const rows = results.map(({ path, cause, ...rest }, index) => ({
    ...rest,
    importId,
    position: before + index + 1,
    path: displayable(path),
    cause: cause && displayable(cause),
  }));
  if (rows.length > 0) await tx.insertInto("importFiles").values(rows).execute();

  const jobs = byJobs ? news.items.map((item) => uploadJob(athleteId, item)) : [];
  const span = { after: before, through: before + rows.length };
  if (jobs.length > 0) jobs.push(TALLY.job({ ...key, ...span }, { athleteId, lane: "bulk", key: importId }));
  await enqueue(deps, tx, next ? [...jobs, next] : jobs);
  const reached = { place: JSON.stringify(to), unpacked, counts: JSON.stringify(counts) };
  await advanceImport(deps, tx, row, last ? { ...reached, state: "importing", uploads: "[]" } : reached);
}

/**
 * One file can hold too many for a transaction, a workout that is dated ahead has to be retried, and a job that is
 * still queued would undo any later word on its workout that passed it.
 */
function needJobs({ items, followsJobs }: News, now: number): boolean {
  const isAhead = items.some(({ parts }) => clockFault({ legs: legsOf(parts) }, now) !== null);
  return followsJobs || isAhead || items.length > 3 * WORKOUTS_PER_CHECKPOINT;
}

/** Puts the news on the calendar with one regrouping, and gives its rows their results. The lock does for a claim. */
async function store(deps: Platform, tx: Tx, athlete: Athlete, { rows, items }: News): Promise<News["rows"]> {
  if (items.length === 0) return rows;
  const startedAt = deps.clock.now();
  const saved = new Map<string, Recording>();
  for (const { itemId, parts: added } of items) {
    const before = saved.get(itemId) ?? (await recordingOrBlank(tx, { athleteId: athlete.id, source: UPLOAD, itemId }));
    const parts = { ...before.parts, ...added };
    saved.set(itemId, { ...before, parts, legs: legsOf(parts) });
  }
  const activities = await regroup(deps, tx, athlete, { cause: "import", saved: [...saved.values()] });

  const endedAt = deps.clock.now();
  const steps = [
    { name: "claimed", at: startedAt },
    { name: "committed", at: endedAt },
  ];
  const journeys = items.map((item) => uploadJob(athlete.id, item));
  await recordAsDone(tx, journeys, { createdAt: startedAt, startedAt, endedAt, note: "stored", steps });

  const added = rows.flatMap(
    ({ result, updates, recordingId }) => (result === "queued" && !updates && recordingId) || [],
  );
  const resultOf = resultsOf(added, activities);
  for (const result of resultOf.values()) {
    if (result === "joined") tx.afterCommit(() => deps.counters.add("duplicates", "matching"));
  }
  return rows.map((row) => {
    if (row.result !== "queued") return row;
    return { ...row, result: (!row.updates && resultOf.get(row.recordingId ?? "")) || "updated" };
  });
}

function uploadJob(athleteId: string, { itemId, parts }: News["items"][number]): NewJob {
  const about = { about: "workout", itemId, summary: null } as const;
  const notice: WorkoutNotice = parts.file
    ? { ...about, part: "file", revision: 0 }
    : { ...about, part: "summary", revision: "current" };
  // Repeats are already out, and the queue's own gate would drop a second try at a file that has just failed.
  return { ...noticeJob({ athleteId, source: UPLOAD, origin: "import", notice, parts }), queueKey: undefined };
}
