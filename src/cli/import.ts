import { existsSync } from "node:fs";
import { Command } from "commander";
import { systemClock } from "../platform/clock.ts";
import type { Threads } from "../platform/threads.ts";
import { filesAt, handOver, type LocalFile } from "../sync/imports/local-files.ts";
import { foundNoWorkout } from "../sync/imports/result-words.ts";
import { STILL_MS, watchPaths } from "../sync/imports/watch.ts";
import { athleteIdOf } from "./athlete-option.ts";
import { runImport } from "./run-import.ts";
import { stopSignal } from "./stop-signal.ts";
import { withApp } from "./with-app.ts";

const EXIT_CODES = `
Exit codes:
  0    every file was imported, skipped or there already
  1    nothing could be done
  2    some files failed and the rest were imported, or no workout was found
  130  interrupted`;

export function importCommand(): Command {
  return new Command("import")
    .description("import workout files, folders of them and whole account exports")
    .argument("<paths...>", "FIT, TCX or GPX files, accounts' exports, zip, tar or gzip files, or folders")
    .option("--athlete <who>", "whose workouts they are, by email address or id (default: the only athlete)")
    .option("--watch", "keep picking up new files, from a folder or a watch that is plugged in now and then")
    .addHelpText("after", EXIT_CODES)
    .action(async (paths: string[], options: { athlete?: string; watch?: true }) => {
      const { athleteId, dataDir, threads } = await withApp(async ({ db, settings, threads }) => ({
        athleteId: await athleteIdOf(db, options.athlete),
        dataDir: settings.dataDir,
        threads,
      }));
      const stop = new AbortController();
      void stopSignal().then(() => stop.abort());
      const task = { paths, dataDir, athleteId, stopped: stop.signal };
      await (options.watch ? keepImporting(task, threads) : importOnce(task));
    });
}

interface Task {
  paths: string[];
  dataDir: string;
  athleteId: string;
  stopped: AbortSignal;
}

async function importOnce({ paths, dataDir, athleteId, stopped }: Task): Promise<void> {
  const files: LocalFile[] = [];
  for (const path of paths) {
    if (!existsSync(path)) throw new Error(`There is no file or folder at ${path}.`);
    for await (const file of filesAt(path, dataDir)) files.push(file);
  }
  if (files.length === 0) throw new Error(`There are no files to import in ${paths.join(" or ")}.`);

  const handed = files.map((file) => handOver(file));
  const result = await runImport(athleteId, handed, stopped);
  if (!result) process.exitCode = 130;
  else if (result.state === "failed" || result.counts.failed > 0 || foundNoWorkout(result)) process.exitCode = 2;
}

async function keepImporting({ paths, dataDir, athleteId, stopped }: Task, threads: Threads): Promise<void> {
  const watch = watchPaths({ clock: systemClock, threads }, paths, dataDir);
  const present = new Map<string, boolean>();
  while (!stopped.aborted) {
    for (const path of paths) {
      const here = existsSync(path);
      if (here !== present.get(path)) console.log(here ? `Watching ${path}.` : `Waiting for ${path} to appear.`);
      present.set(path, here);
    }
    const files = await watch.look();
    const handed = files.map((file) => handOver(file, watch.retry));
    if (files.length > 0) {
      await runImport(athleteId, handed, stopped).catch((error: unknown) => {
        console.error(`${error instanceof Error ? error.message : error}\nThese files will be tried again.`);
        for (const file of files) watch.retry(file);
      });
    }
    await systemClock.sleep(STILL_MS, stopped);
  }
}
