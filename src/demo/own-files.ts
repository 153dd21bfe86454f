import { existsSync } from "node:fs";
import type { Viewer } from "../accounts/access.ts";
import { showProgress } from "../platform/progress-line.ts";
import { getImport, type ImportedFile, listImportedFiles } from "../sync/imports/imports.ts";
import { filesAt, handOver, type LocalFile } from "../sync/imports/local-files.ts";
import { receiveFiles } from "../sync/imports/receive.ts";
import { resultLine, tally } from "../sync/imports/result-words.ts";
import { addPerson, type Rig } from "./club.ts";

const POLL_MS = 200;

export interface OwnFiles {
  person: Viewer;
  athleteId: string;
  importId: string;
}

export async function findFiles(paths: string[]): Promise<LocalFile[]> {
  const missing = paths.filter((path) => !existsSync(path));
  if (missing.length > 0) throw new Error(`There is no file or folder at ${missing.join(", nor at ")}.`);
  const files: LocalFile[] = [];
  for (const path of paths) {
    const before = files.length;
    for await (const file of filesAt(path, "")) files.push(file);
    if (files.length === before) throw new Error(`There are no files in ${path}.`);
  }
  return files;
}

/** They go to an athlete of their own, so that they never mix with what is made up. */
export async function sendFiles({ deps }: Rig, coach: Viewer, files: LocalFile[]): Promise<OwnFiles> {
  const { timeZone } = Intl.DateTimeFormat().resolvedOptions();
  const you = await addPerson(deps, { name: "Your files", athlete: { timeZone } }, coach);
  const { id } = await receiveFiles(
    deps,
    you.athleteId,
    files.map((file) => handOver(file)),
  );
  return { ...you, importId: id };
}

/** Prints what became of each file once all are through, with a link to its activity. */
export async function reportFiles(
  { deps, stopped }: Rig,
  { importId }: OwnFiles,
  linkTo: (path: string) => string,
): Promise<void> {
  let view = await getImport(deps.db, importId);
  for (; view.finishedAt === null; view = await getImport(deps.db, importId)) {
    showProgress(`Reading your files: ${Math.floor(view.progress * 100)}%`);
    await deps.clock.sleep(POLL_MS, stopped);
    stopped.throwIfAborted();
  }
  const { items } = await listImportedFiles(deps.db, importId, { limit: view.files + 1 });
  const lineOf = (file: ImportedFile): string =>
    `  ${resultLine(file)}${file.activityId ? `\n    ${linkTo(`/activities/${file.activityId}`)}` : ""}`;
  // Failures come last, where an export's thousands of other lines cannot bury them.
  items.sort((a, b) => Number(a.result === "failed") - Number(b.result === "failed"));
  showProgress();
  console.log(["", ...items.map(lineOf), "", `Your files: ${tally(view) || "none"}.`].join("\n"));
  if (view.state === "failed") console.log("The import stopped early. The admin's dead letters say why.");
  console.log(`See them as their athlete: ${linkTo("/")}`);
}
