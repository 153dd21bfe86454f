import { execFileSync } from "node:child_process";
import { cpSync, mkdirSync, readFileSync, realpathSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { type Patch, patched } from "../build.ts";

const ROOT = join(import.meta.dirname, "../..");
const COMMAND = "dist/cli/main.js";

export const LAST_RELEASE = {
  commit: "75c3170",
  providers: ["garmin", "polar", "strava", "suunto", "wahoo", "coros"],
};

function withPackages(folder: string): string {
  mkdirSync(folder);
  symlinkSync(realpathSync(join(ROOT, "node_modules")), join(folder, "node_modules"));
  return folder;
}

/** The built command, or a copy of it in `folder` that has the patch. */
export function currentCommand(folder: string, patch?: Patch): string {
  if (!patch) return join(ROOT, COMMAND);
  withPackages(folder);
  for (const name of ["dist", "package.json"]) cpSync(join(ROOT, name), join(folder, name), { recursive: true });
  const built = join(folder, patch.file.replace(/^src\/(.*)ts$/, "dist/$1js"));
  writeFileSync(built, patched(patch, readFileSync(built, "utf8")));
  return join(folder, COMMAND);
}

/** Built in `folder` from the repository's history, with today's packages and no web app. */
export function releasedCommand(folder: string): string {
  const cwd = withPackages(folder);
  execFileSync("git", ["archive", "--output", join(cwd, "source.tar"), LAST_RELEASE.commit], { cwd: ROOT });
  execFileSync("tar", ["xf", "source.tar"], { cwd });
  execFileSync(process.execPath, ["node_modules/typescript/bin/tsc", "-p", "tsconfig.build.json"], { cwd });
  return join(cwd, COMMAND);
}
