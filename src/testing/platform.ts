import pino from "pino";
import { onTestFinished } from "vitest";
import { type AppDeps, openApp } from "../app/app.ts";
import type { Engine } from "../platform/db/database.ts";
import { type ManualClock, manualClock } from "./clock.ts";
import { migratedStorage } from "./storage.ts";

/** An empty installation with nothing running, for tests below the API. */
export async function testDeps(
  engine: Engine,
  env: Record<string, string> = {},
): Promise<AppDeps & { clock: ManualClock }> {
  const clock = manualClock();
  const app = await openApp({ ...(await migratedStorage(engine)), ...env }, { clock, log: pino({ level: "silent" }) });
  onTestFinished(app.close);
  return { ...app.deps, clock };
}
