import pino from "pino";
import { onTestFinished } from "vitest";
import { openApp } from "../../app/app.ts";
import { SECOND } from "../../platform/clock.ts";
import { manualClock } from "../../testing/clock.ts";
import { type Stack, scratchStack, untilDrained } from "../../testing/stacks.ts";
import { startBrokerWorker } from "../broker-worker.ts";
import { listDeadLetters } from "../dead-letters.ts";
import { enqueue } from "../enqueue.ts";
import { handle, type Job, jobKind, type NewJob } from "../job.ts";
import type { EndJob } from "../outcome.ts";
import { requeueDue } from "../requeue.ts";
import { startWorker, type Worker } from "../worker.ts";

export const TASK = jobKind<string>("task", { deadlineMs: 20 * SECOND });

export function signal(): { fire(): void; fired: Promise<void> } {
  let fire = (): void => {};
  const fired = new Promise<void>((resolve) => {
    fire = resolve;
  });
  return { fire, fired };
}

type Ending = EndJob | undefined;
type Behaviour = (name: string, run: number, now: number, job: Job<string>) => Ending | Promise<Ending>;

/** A job named `a1` is in group `a`. `behave` is given the name and how often that job has run, and gives what to throw. */
export async function taskRig(stack: Stack, behave: Behaviour = () => undefined) {
  const clock = manualClock();
  const { env, aws } = await scratchStack(stack, clock);
  const { deps, broker, close, flush } = await openApp(env, { clock, log: pino({ level: "silent" }) });
  onTestFinished(close);
  const ran: string[] = [];
  const workers: Worker[] = [];
  const handlers = [
    handle(TASK, async (job) => {
      const name = job.payload;
      ran.push(name);
      const ending = await behave(name, ran.filter((other) => other === name).length, clock.now(), job);
      if (ending) throw ending;
    }),
  ];

  async function idle(): Promise<void> {
    for (const worker of workers) await worker.idle();
  }
  async function settle(): Promise<void> {
    await requeueDue(deps);
    await (aws && workers.length > 0 ? untilDrained(deps, aws, idle) : idle());
  }
  return {
    deps: { ...deps, clock },
    aws,
    broker,
    handlers,
    ran,
    settle,
    async add(names: string[], more?: Partial<NewJob>): Promise<void> {
      const jobs = names.map((name) => TASK.job(name, { athleteId: null, lane: "live", group: name[0], ...more }));
      await deps.db.transact((tx) => enqueue(deps, tx, jobs));
      await flush();
    },
    start(): Worker {
      const worker = broker ? startBrokerWorker(deps, broker, handlers) : startWorker(deps, handlers);
      workers.push(worker);
      onTestFinished(worker.stop);
      return worker;
    },
    async pass(ms: number): Promise<void> {
      await settle();
      clock.advance(ms);
      await settle();
    },
    dead: async () => (await listDeadLetters(deps, { limit: 10 })).items,
  };
}
