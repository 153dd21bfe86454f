import type { DigestedWorkout } from "../../calendar/recording.ts";
import { batched } from "../../platform/batch.ts";
import { SECOND } from "../../platform/clock.ts";
import type { Platform } from "../../platform/platform.ts";
import type { Threads } from "../../platform/threads.ts";
import type { ArchivedFile } from "../archive.ts";
import { decode, decodeArchived, inputOf, isSmall, ownBuffer, type Request, resultOf } from "./decode.ts";
import type { digestAll, Files } from "./tasks.ts";

const MOST_TOGETHER = 32;
/** After this long the next batch goes to the other thread. */
const PATIENCE_MS = SECOND;
/** Far more than sound files need, and far less than a job's deadline. */
const DEADLINE_MS = 20 * SECOND;

/** Null for each file of a batch that failed as a whole. */
type Outcome = Awaited<ReturnType<typeof digestAll>>[number] | null;

const batchers = new WeakMap<Threads, (input: Files) => Promise<Outcome>>();

/**
 * Digests files that have just been archived, and uses up their bytes. A busy event loop could hand a thread only one
 * task a turn, so small files that wait together go as one. If that exhausts the thread or takes too long, each is read
 * from the archive and tried alone, and only the one at fault fails. Null if it is not intact there.
 */
export async function digestDownloads(
  deps: Platform,
  { files, ...request }: Request & { files: ArchivedFile[] },
): Promise<DigestedWorkout | null> {
  if (!isSmall(files)) return decode(deps, "digest", { ...request, files });
  const together = batchers.get(deps.threads) ?? batcherFor(deps.threads);
  batchers.set(deps.threads, together);

  const reading = await together(inputOf(files, request.source));
  request.signal?.throwIfAborted();
  if (reading) return resultOf(reading);
  return decodeArchived(deps, "digest", { ...request, originals: files.map(({ original }) => original) });
}

function batcherFor(threads: Threads): (input: Files) => Promise<Outcome> {
  return batched(
    async (inputs: Files[]) => {
      const transfer = inputs.flatMap(({ files }) => files.flatMap(ownBuffer));
      const running = threads.run("digestAll", inputs, { transfer, signal: AbortSignal.timeout(DEADLINE_MS) });
      return (running as Promise<Outcome[]>).catch(() => inputs.map(() => null));
    },
    { most: MOST_TOGETHER, patienceMs: PATIENCE_MS },
  );
}
