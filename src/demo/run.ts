import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { openApp, type RunningApp, startApp } from "../app/app.ts";
import { isPortInUse } from "../platform/port-in-use.ts";
import { showProgress } from "../platform/progress-line.ts";
import { type Simulator, startSimulator } from "../simulator/simulator.ts";
import type { LocalFile } from "../sync/imports/local-files.ts";
import { type LateClock, lateClock } from "./clock.ts";
import { foundClub, type Rig } from "./club.ts";
import { type Controls, openControls } from "./controls.ts";
import { sleepClub } from "./nights.ts";
import { reportFiles, sendFiles } from "./own-files.ts";
import { JOINED_MS, livePast } from "./past.ts";
import { serveDemo } from "./routes.ts";

const DEFAULT_PORT = 3000;

export interface DemoOptions {
  port?: number | undefined;
  weeks: number;
  files: LocalFile[];
}

/** Runs until `stop` is aborted, and leaves nothing behind. */
export async function runDemo({ port, weeks, files }: DemoOptions, stop: AbortController): Promise<void> {
  const clock = lateClock(JOINED_MS);
  const simulator = await startSimulator({ now: clock.now, rateLimits: false });
  const directory = await mkdtemp(join(tmpdir(), "lapwing-demo-"));
  let announce: (controls: Controls) => void = () => {};
  const ready = new Promise<Controls>((resolve) => {
    announce = resolve;
  });
  let app: RunningApp | undefined;
  let controls: Controls | undefined;
  try {
    app = await listen({ simulator, clock, directory, ready }, port);
    simulator.deliverTo(app.url);
    const rig: Rig = { deps: app.deps, settle: app.settle, simulator, stopped: stop.signal };
    console.error(`Making up a club, and sending ${weeks} weeks of its workouts by webhook.`);
    const club = await foundClub(rig, weeks);
    await livePast(rig, club, clock, (share) => showProgress(`${Math.floor(share * 100)}%`));
    await sleepClub(rig, club.members, weeks);
    const own = files.length > 0 ? await sendFiles(rig, club.coach, files) : undefined;
    controls = openControls(rig, club, own);
    announce(controls);

    const entrance = `${app.url}/demo/enter`;
    showProgress();
    console.log(`\nThe demo is ready. Open the coach's page:\n\n  ${entrance}/coach\n`);
    console.log(`Its people are made up and its providers simulated. Ctrl-C stops it and deletes ${directory}.`);
    if (own) await reportFiles(rig, own, (path) => `${entrance}/you${path === "/" ? "" : `?next=${path}`}`);
    await controls.ended();
  } catch (error) {
    if (error !== stop.signal.reason) throw error;
  } finally {
    showProgress();
    stop.abort();
    await controls?.ended();
    await app?.stop();
    await simulator.close();
    await rm(directory, { recursive: true, force: true });
  }
}

interface Setting {
  simulator: Simulator;
  clock: LateClock;
  directory: string;
  ready: Promise<Controls>;
}

async function listen(setting: Setting, port: number | undefined): Promise<RunningApp> {
  const { simulator, clock, directory, ready } = setting;
  // Nothing comes from the real environment, which may name a real database, bucket or provider's keys.
  const env = {
    ...simulator.settings(),
    LAPWING_HOST: "127.0.0.1",
    LAPWING_PORT: String(port ?? DEFAULT_PORT),
    LAPWING_DATA_DIR: await mkdtemp(join(directory, "data-")),
    LAPWING_RETRY_DELAYS_S: "3,6",
    LAPWING_LOG_LEVEL: "error",
  };
  try {
    return await startApp(await openApp(env, { clock }), { extend: (server, deps) => serveDemo(server, deps, ready) });
  } catch (error) {
    if (!isPortInUse(error)) throw error;
    if (port === undefined) return listen(setting, 0);
    throw new Error(`Port ${port} is in use. Choose another with --port or LAPWING_PORT, or 0 for any free one.`);
  }
}
