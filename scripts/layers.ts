import { posix } from "node:path";

/** A part of `src/` imports only from itself and from rows below its own. */
const ROWS = [
  ["cli", "lambda"],
  ["demo"],
  ["app", "client"],
  ["http"],
  ["privacy"],
  ["sync", "publish", "notify"],
  ["coaching"],
  ["calendar"],
  ["plans"],
  ["connections"],
  ["recovery"],
  ["accounts"],
  ["athletes"],
  ["jobs", "events"],
  ["providers"],
  ["formats"],
  ["training"],
  ["vocabulary", "platform"],
];

/** These must stay usable with no database, and `platform` is where the database is. */
const WITHOUT_PLATFORM = ["providers", "formats", "training"];

const IMPORT = /(?:\bfrom|\bimport)\s*\(?\s*"(\.[^"]*)"/g;

function partOf(path: string): string {
  return (path.split("/")[0] ?? "").replace(/\.ts$/, "");
}

function isTestCode(path: string): boolean {
  return /\.test\.ts$|(^|\/)testing\//.test(path);
}

function mayImport(from: string, to: string): boolean {
  if (from === to) return true;
  // The simulator shares nothing with the product, so that one mistake cannot hide in both.
  if (from === "simulator" || to === "simulator") return from === "cli" || from === "demo";
  if (to === "platform" && WITHOUT_PLATFORM.includes(from)) return false;
  const rowOf = (part: string): number => ROWS.findIndex((row) => row.includes(part));
  return rowOf(from) >= 0 && rowOf(to) > rowOf(from);
}

function importsOf(path: string, source: string): string[] {
  return [...source.matchAll(IMPORT)].map(([, specifier = ""]) => posix.join(posix.dirname(path), specifier));
}

/** `path` is relative to `src/`. Tests may import anything. */
export function wrongImports(path: string, source: string): string[] {
  if (isTestCode(path)) return [];
  return importsOf(path, source).filter((target) => isTestCode(target) || !mayImport(partOf(path), partOf(target)));
}

const JOB_TABLE =
  /\b(?:selectFrom|insertInto|updateTable|deleteFrom|\w+Join|preparedInsert)\(\s*"(?:jobs|jobGroups|jobRuns|queueKeys)\b|\b(?:from|join|into|update) (?:jobs|job_groups|job_runs|queue_keys)\b/;
const COMMENT = /\/\*[\s\S]*?\*\/|(?<!:)\/\/.*/g;

/** Only `jobs/` and the migrations may. */
export function queriesJobTables(path: string, source: string): boolean {
  if (isTestCode(path) || partOf(path) === "jobs" || path.startsWith("platform/db/migrations/")) return false;
  return JOB_TABLE.test(source.replace(COMMENT, ""));
}

/** Each circle lists files that import the next, the last of them the first. An import of a type counts. */
export function importCircles(sources: ReadonlyMap<string, string>): string[][] {
  const circles: string[][] = [];
  const checked = new Set<string>();
  const follow = (path: string, trail: string[]): void => {
    if (trail.includes(path)) circles.push(trail.slice(trail.indexOf(path)));
    if (checked.has(path)) return;
    checked.add(path);
    for (const target of new Set(importsOf(path, sources.get(path) ?? ""))) follow(target, [...trail, path]);
  };
  for (const path of sources.keys()) follow(path, []);
  return circles;
}
