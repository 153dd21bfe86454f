import { lockAthlete } from "../../athletes/athletes.ts";
import type { Bookmark } from "../../formats/unpack.ts";
import { enqueue } from "../../jobs/enqueue.ts";
import type { NewJob } from "../../jobs/job.ts";
import { dropped } from "../../jobs/outcome.ts";
import type { Platform } from "../../platform/platform.ts";
import type { WorkoutNotice } from "../../vocabulary/notice.ts";
import { noticeJob } from "../notice-job.ts";
import type { Examined } from "./examine.ts";
import { advanceImport, countsOf, displayable, filesIn, importRow, UPLOAD } from "./imports.ts";
import type { ImportKey } from "./incoming.ts";
import { type News, newsIn } from "./news.ts";
import { TALLY } from "./tally.ts";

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

/** Stores some files' results, their jobs and the place reached as one, so a crash repeats and loses nothing. */
export function saveCheckpoint(deps: Platform, key: ImportKey, checkpoint: Checkpoint): Promise<void> {
  const { athleteId, importId } = key;
  const { from, to, unpacked, last, next } = checkpoint;
  return deps.db.transact(async (tx) => {
    await lockAthlete(tx, athleteId);
    const row = await importRow(tx, importId);
    if (row?.state !== "unpacking" || row.place !== JSON.stringify(from)) {
      throw dropped("otherWork", "Another run has taken the import over.");
    }

    const counts = countsOf(row);
    const before = filesIn(counts);
    const news = await newsIn(tx, key, checkpoint.examined);
    for (const { result } of news.rows) counts[result]++;
    const rows = news.rows.map(({ path, cause, ...rest }, index) => ({
      ...rest,
      importId,
      position: before + index + 1,
      path: displayable(path),
      cause: cause && displayable(cause),
    }));
    if (rows.length > 0) await tx.insertInto("importFiles").values(rows).execute();

    const jobs = news.items.map((item) => uploadJob(athleteId, item));
    const span = { after: before, through: before + rows.length };
    if (jobs.length > 0) jobs.push(TALLY.job({ ...key, ...span }, { athleteId, lane: "bulk", key: importId }));
    await enqueue(deps, tx, next ? [...jobs, next] : jobs);
    const reached = { place: JSON.stringify(to), unpacked, counts: JSON.stringify(counts) };
    await advanceImport(deps, tx, row, last ? { ...reached, state: "importing", uploads: "[]" } : reached);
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
