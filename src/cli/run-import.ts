import { type AppDeps, openApp } from "../app/app.ts";
import { allWork } from "../app/background.ts";
import { WHAT_IS_READ } from "../formats/exports/other-brands.ts";
import { claimAmong } from "../jobs/claim-among.ts";
import { isRunningFor } from "../jobs/leases.ts";
import { startWorker, type Worker } from "../jobs/worker.ts";
import { SECOND } from "../platform/clock.ts";
import { startLoop } from "../platform/loop.ts";
import type { Platform } from "../platform/platform.ts";
import { showProgress } from "../platform/progress-line.ts";
import { getImport, type ImportedFile, type ImportView, listImportedFiles } from "../sync/imports/imports.ts";
import { type HandedFile, receiveFiles } from "../sync/imports/receive.ts";
import { foundNoWorkout, resultLine, tally } from "../sync/imports/result-words.ts";
import { unpackGroupOf } from "../sync/imports/unpack-job.ts";
import { failStalledImports } from "../sync/imports/upkeep.ts";

const POLL_MS = SECOND / 10;
/** A running server looks for jobs several times in this long. */
const SERVER_ANSWERS_MS = SECOND;

/** Hands the files over, prints each one's result as it is known, and returns the import, or null if stopped first. */
export async function runImport(
  athleteId: string,
  files: HandedFile[],
  stopped: AbortSignal,
): Promise<ImportView | null> {
  const app = await openApp({ LAPWING_LOG_LEVEL: "error", ...process.env });
  const { db, clock } = app.deps;
  let worker: Pick<Worker, "stop"> | undefined;
  try {
    let view = await receiveFiles(app.deps, athleteId, reading(files, stopped));
    const printer = resultPrinter(app.deps, view.id);
    for (let movedAt = clock.now(); view.finishedAt === null && !stopped.aborted; ) {
      await clock.sleep(POLL_MS, stopped);
      const before = JSON.stringify(view);
      view = await getImport(db, view.id);
      await printer.catchUp();
      showProgress(`${Math.floor(view.progress * 100)}%  ${summaryOf(view)}`);
      if (worker) continue;
      // This shell may lack some of the server's settings, so a server goes first.
      if (JSON.stringify(view) !== before || (await isRunningFor(db, athleteId, clock.now()))) movedAt = clock.now();
      else if (clock.now() - movedAt > SERVER_ANSWERS_MS)
        worker = workOnImports(app.deps, athleteId, () => view.counts.queued > 0);
    }
    printer.finish();
    console.log(endingOf(view));
    return view.finishedAt === null ? null : view;
  } catch (error) {
    showProgress();
    if (error === stopped.reason) return null;
    throw error;
  } finally {
    await worker?.stop();
    await app.close();
  }
}

/** All else is left to the server, but for the athlete's history where a workout is queued behind it. */
function workOnImports(deps: AppDeps, athleteId: string, hasQueued: () => boolean): Pick<Worker, "stop"> {
  const groups = (): string[] => [unpackGroupOf(athleteId), ...(hasQueued() ? [athleteId] : [])];
  const worker = startWorker(deps, allWork(deps).handlers, (...claim) => claimAmong(groups())(...claim));
  const stalls = startLoop(deps, { name: "stalled imports", everyMs: 5 * SECOND }, () => failStalledImports(deps));
  return { stop: () => stalls.stop().then(worker.stop) };
}

function* reading(files: HandedFile[], stopped: AbortSignal): Generator<HandedFile> {
  for (const [index, { name, content }] of files.entries()) {
    showProgress(`Reading file ${index + 1} of ${files.length}`);
    yield { name, content: until(stopped, content) };
  }
}

async function* until(stopped: AbortSignal, content: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  stopped.throwIfAborted();
  for await (const chunk of content) {
    stopped.throwIfAborted();
    yield chunk;
  }
}

/** Failures are held back to the end, where thousands of other lines cannot bury them. */
function resultPrinter({ db }: Platform, importId: string): { catchUp(): Promise<void>; finish(): void } {
  const failures: ImportedFile[] = [];
  let cursor = "0";
  function print(file: ImportedFile): void {
    showProgress();
    console.log(resultLine(file));
  }
  return {
    async catchUp() {
      for (let more = true; more; ) {
        const page = await listImportedFiles(db, importId, { limit: 200, cursor });
        for (const file of page.items) {
          if (file.result === "queued") return;
          if (file.result === "failed") failures.push(file);
          else print(file);
          cursor = String(file.position);
        }
        more = page.nextCursor !== null;
      }
    },
    finish() {
      showProgress();
      for (const file of failures) print(file);
    },
  };
}

function summaryOf(view: ImportView): string {
  const results = tally(view);
  return `${view.files} ${view.files === 1 ? "file" : "files"}${results && `: ${results}`}.`;
}

function endingOf(view: ImportView): string {
  const summary = summaryOf(view);
  if (view.finishedAt === null) return `${summary} Stopped. The rest is queued, for a server or the next import.`;
  if (view.state === "failed") return `${summary} The import stopped early. The dead letters say why.`;
  if (foundNoWorkout(view)) return `${summary} No workout was found. ${WHAT_IS_READ}`;
  const { imported, joined, updated } = view.counts;
  return imported + joined + updated === 0 ? `${summary} Nothing was added.` : summary;
}
