import { existsSync } from "node:fs";
import { type AppDeps, openApp } from "../app/app.ts";
import { type Config, readConfig } from "../app/config.ts";
import { requireInstallation } from "../app/drivers.ts";
import { embeddedPaths } from "../platform/data-directory.ts";

type Use<Result> = (deps: AppDeps) => Promise<Result>;

export function readSettings(): Config["settings"] {
  return readConfig(process.env, { now: Date.now }).settings;
}

/** Opens the installation that the environment names, for the length of one command. It must exist. */
export async function withApp<Result>(use: Use<Result>): Promise<Result> {
  await requireInstallation(readSettings());
  return withAppEvenIfNew(use);
}

/** For a command that may come before the first `serve`, and then makes the installation. */
export async function withAppEvenIfNew<Result>(use: Use<Result>): Promise<Result> {
  const app = await openApp(process.env);
  return use(app.deps).finally(app.close);
}

/** The default data directory is relative, so a command that is run from another folder misses the server's. */
export function warningIfNew(): string | undefined {
  const { databaseUrl, dataDir } = readSettings();
  if (databaseUrl !== undefined || existsSync(embeddedPaths(dataDir).database)) return undefined;
  return `Making a new installation in ${dataDir}. If you meant one that exists, set LAPWING_DATA_DIR to its directory.`;
}
