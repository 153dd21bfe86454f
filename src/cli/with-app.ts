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

/**
 * For a command that may come first, but only where a setting says. The default data directory is relative, so without
 * one it has most likely been run in the wrong folder. Returns a warning if it is about to make a data directory.
 */
export async function checkPlace(): Promise<string | undefined> {
  const settings = readSettings();
  if (settings.databaseUrl !== undefined || existsSync(embeddedPaths(settings.dataDir).database)) return undefined;
  if (!process.env.LAPWING_DATA_DIR) await requireInstallation(settings);
  return `Making a new installation in ${settings.dataDir}. If you meant one that exists, correct LAPWING_DATA_DIR.`;
}
