import { handle } from "../jobs/job.ts";
import type { BackgroundWork } from "../jobs/work.ts";
import { DAY, HOUR, MINUTE } from "../platform/clock.ts";
import type { NotifyDeps } from "./deps.ts";
import { pushKeys } from "./push/keys.ts";
import { pushReminders } from "./push/reminders.ts";
import { SEND_PUSHES, sendPushes } from "./push/send.ts";
import { pruneDeliveries, SEND_WEBHOOKS } from "./webhooks/deliveries.ts";
import { correctRetryTimes, tryFailingEndpoints } from "./webhooks/outages.ts";
import { sendWebhooks } from "./webhooks/send.ts";

export function notifyWork(deps: NotifyDeps): BackgroundWork {
  return {
    handlers: [
      handle(SEND_PUSHES, (job) => sendPushes(deps, job)),
      handle(SEND_WEBHOOKS, (job) => sendWebhooks(deps, job)),
    ],
    chores: [
      { name: "make push keys", everyMs: DAY, run: async () => void (await pushKeys(deps)) },
      { name: "remind athletes to check in", everyMs: MINUTE, run: () => pushReminders(deps) },
      { name: "try failing webhook receivers", everyMs: HOUR, run: () => tryFailingEndpoints(deps) },
      { name: "correct webhook times", everyMs: MINUTE, run: () => correctRetryTimes(deps) },
      { name: "prune webhook deliveries", everyMs: HOUR, run: (now) => pruneDeliveries(deps, now) },
    ],
  };
}
