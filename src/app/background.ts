import { accountWork } from "../accounts/work.ts";
import { calendarWork } from "../calendar/work.ts";
import { type Consumer, startConsumer } from "../events/consume.ts";
import { pruneEvents } from "../events/prune.ts";
import type { HttpDeps } from "../http/deps.ts";
import { startBrokerWorker } from "../jobs/broker-worker.ts";
import { startChores } from "../jobs/chores.ts";
import { stragglerChore } from "../jobs/stragglers.ts";
import { jobChores } from "../jobs/upkeep.ts";
import type { BackgroundWork } from "../jobs/work.ts";
import { startWorker, type Worker } from "../jobs/worker.ts";
import { fanOut } from "../notify/fan-out.ts";
import { mailWork } from "../notify/mail/work.ts";
import { notifyWork } from "../notify/work.ts";
import { planWork } from "../plans/work.ts";
import { DAY, HOUR } from "../platform/clock.ts";
import type { Broker } from "../platform/queue/queue.ts";
import { privacyWork } from "../privacy/work.ts";
import { publishAfter, publishWork } from "../publish/work.ts";
import { importWork } from "../sync/imports/work.ts";
import { syncWork } from "../sync/work.ts";

/** Every job handler and chore of the product. */
export function allWork(deps: Omit<HttpDeps, "tail">): BackgroundWork {
  const parts = [
    accountWork,
    calendarWork,
    planWork,
    syncWork,
    importWork,
    publishWork,
    notifyWork,
    mailWork,
    privacyWork,
  ].map((part) => part(deps));
  return {
    handlers: parts.flatMap((part) => part.handlers),
    chores: [
      { name: "prune events", everyMs: HOUR, run: (now) => pruneEvents(deps, now) },
      {
        name: "remove the copy from before an upgrade",
        everyMs: HOUR,
        run: async (now) => deps.upgradeCopy.removeIfOld(now),
      },
      { name: "sweep unfinished files", everyMs: DAY, run: async () => deps.blobs.sweep?.() },
      ...jobChores(deps),
      ...parts.flatMap((part) => part.chores),
    ],
  };
}

/** All that follows from an event shares one reader, so that each event is read once. */
function outwardConsumer(deps: HttpDeps): Consumer {
  return {
    name: "notifications",
    async consume(tx, events) {
      await fanOut(deps, tx, events);
      await publishAfter(deps, tx, events);
    },
  };
}

export function startBackground(
  deps: HttpDeps,
  broker: Broker | undefined,
  roles: { worker: boolean; upkeep: boolean; takesWebhooks: boolean },
): { settle(): Promise<void>; stop(): Promise<void> } {
  const { handlers, chores: allChores } = allWork(deps);
  const chores = allChores.filter((chore) => roles.takesWebhooks || !chore.vouchesForWebhooks);
  const work = (): Worker => (broker ? startBrokerWorker(deps, broker, handlers) : startWorker(deps, handlers));
  const worker = roles.worker ? work() : undefined;
  const schedule = roles.upkeep ? startChores(deps, broker ? [...chores, stragglerChore(deps)] : chores) : undefined;
  const consumers = roles.upkeep ? [startConsumer(deps, deps.tail, outwardConsumer(deps))] : [];

  return {
    async settle() {
      await schedule?.pass();
      for (let before = -1; before !== deps.tail.position(); ) {
        before = deps.tail.position();
        await Promise.all(consumers.map((consumer) => consumer.pass()));
        await worker?.idle();
        await deps.tail.catchUp();
      }
    },
    async stop() {
      await Promise.all([worker, schedule, ...consumers].map((part) => part?.stop()));
    },
  };
}
