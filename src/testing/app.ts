import pino from "pino";
import { onTestFinished } from "vitest";
import { createKey } from "../accounts/keys.ts";
import { type AppDeps, openApp, type Roles, type RunningApp, startApp } from "../app/app.ts";
import { SECOND } from "../platform/clock.ts";
import { isPortInUse } from "../platform/port-in-use.ts";
import type { ConnectedUser } from "../simulator/core/provider.ts";
import { type Simulator, startSimulator } from "../simulator/simulator.ts";
import type { ActivityView } from "../vocabulary/activity.ts";
import { type Api, apiAt } from "./api.ts";
import type { FakeAws } from "./aws.ts";
import { type ManualClock, manualClock } from "./clock.ts";
import { feedLambda, loadBundle } from "./lambda.ts";
import { type Stack, scratchStack, untilDrained } from "./stacks.ts";

export interface Athletes {
  /** Creates an athlete and returns the id. */
  athlete(profile?: Record<string, unknown>): Promise<string>;
  /** Creates an athlete, and connects a new user of a simulated provider. */
  connected(provider: string, profile?: Record<string, unknown>): Promise<{ athleteId: string; user: ConnectedUser }>;
  /** Newest first. */
  activities(athleteId: string): Promise<ActivityView[]>;
}

/** A whole installation in this process, on a clock that stands still, with the simulator as its providers. */
export interface TestApp extends RunningApp, Api, Athletes {
  clock: ManualClock;
  sim: Simulator;
  /** A read-write key, which `call` and `ok` use. */
  key: string;
  /** Its settings, for a second process on the same storage. */
  env: Record<string, string>;
  /** Every line logged, at any level. */
  logged: string[];
  /** On the stacks that use SQS and S3. */
  aws: FakeAws | undefined;
  /** What jobs run with, which under Lambda is not `deps`. */
  workerDeps: AppDeps;
  /** Lets time go by in steps, doing all that falls due after each. */
  pass(ms: number, stepMs?: number): Promise<void>;
}

export interface TestAppOptions {
  env?: Record<string, string>;
  /** The providers to turn on: all of them by default. */
  providers?: string[];
  roles?: Roles;
  clock?: ManualClock;
  /** Joins the storage, clock and simulator of another, as a second process or a restart would. */
  beside?: TestApp;
}

export async function testApp(stack: Stack, options: TestAppOptions = {}): Promise<TestApp> {
  const { beside, clock = beside?.clock ?? manualClock() } = options;
  const sim = beside?.sim ?? (await startSimulator({ now: clock.now }));
  const { env: storage, aws } = beside ?? (await scratchStack(stack, clock));
  const base = beside?.env ?? { ...storage, ...sim.settings(options.providers) };
  const env = { ...base, LAPWING_PORT: "0", ...options.env };
  const logged: string[] = [];
  const log = pino({ level: "debug" }, { write: (line) => void logged.push(line) });

  const opened = await openApp(env, { clock, log });
  const atOneAddress = { ...env, LAPWING_PUBLIC_URL: opened.deps.settings.publicUrl };
  const lambda = stack === "lambda" ? await (await loadBundle()).openLambda(atOneAddress, { clock, log }) : undefined;
  const feed = lambda && feedLambda(lambda);
  const roles = { ...(lambda && { worker: false, upkeep: true }), ...options.roles };
  // The free port that was chosen may be taken by another test's connection before it is listened on.
  const running = await startApp(opened, roles).catch(async (error: unknown) => {
    if (!isPortInUse(error) || options.env?.LAPWING_PORT) throw error;
    return startApp(await openApp(env, { clock, log }), roles);
  });
  let stopped: Promise<void> | undefined;
  const stop = (): Promise<void> => {
    stopped ??= Promise.all([running.stop(), feed?.stop()]).then(() => {});
    return stopped;
  };
  onTestFinished(async () => {
    // Jobs that a test left stalled on the simulator end with it.
    await Promise.all([stop(), beside ? undefined : sim.close()]);
  });
  if (!beside) sim.deliverTo(running.url);

  async function settleHere(): Promise<void> {
    await feed?.idle();
    await running.settle();
  }
  const settleJobs =
    aws && (lambda || roles.worker !== false) ? () => untilDrained(running.deps, aws, settleHere) : settleHere;

  async function settle(): Promise<void> {
    await settleJobs();
    await sim.deliverDue();
    await settleJobs();
  }

  const key = beside?.key ?? (await createKey(running.deps, { name: "tests", readOnly: false })).key;
  const api = apiAt(running.url, { authorization: `Bearer ${key}` });
  return {
    ...running,
    ...api,
    ...athletesAt(api, sim),
    stop,
    settle,
    clock,
    sim,
    key,
    env,
    logged,
    aws,
    workerDeps: lambda?.deps ?? running.deps,
    async pass(ms, stepMs = Math.max(SECOND, ms / 20)) {
      await settle();
      for (let left = ms; left > 0; left -= stepMs) {
        clock.advance(Math.ceil(Math.min(left, stepMs)));
        await settle();
      }
    },
  };
}

export function athletesAt(api: Api, sim: Simulator): Athletes {
  async function athlete(profile: Record<string, unknown> = {}): Promise<string> {
    return (await api.ok("POST", "/v1/athletes", { name: "Made-up athlete", timeZone: "UTC", ...profile })).id;
  }
  return {
    athlete,
    async connected(provider, profile) {
      const [athleteId, user] = [await athlete(profile), sim.provider(provider).addUser()];
      const remote = sim.provider(provider);
      const body = remote.takesTokens ? { provider, ...user } : remote.byKey(user);
      await api.ok("POST", `/v1/athletes/${athleteId}/connections`, body);
      return { athleteId, user };
    },
    activities: async (athleteId) => (await api.ok("GET", `/v1/athletes/${athleteId}/activities?limit=500`)).items,
  };
}
