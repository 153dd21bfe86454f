import { handle } from "../../jobs/job.ts";
import type { BackgroundWork } from "../../jobs/work.ts";
import { HOUR, MINUTE } from "../../platform/clock.ts";
import type { NotifyDeps } from "../deps.ts";
import { queueCommentMail } from "./comments.ts";
import { queueDigests } from "./digest.ts";
import { pruneMail, SEND_MAIL } from "./outbox.ts";
import { reviewMailTrouble, sendMail } from "./send.ts";
import { kindsSent } from "./settings.ts";

export function mailWork(deps: NotifyDeps): BackgroundWork {
  const sent = kindsSent(deps.settings);
  const scheduled = [
    { kind: "comments", name: "mail unread comments", everyMs: MINUTE, run: () => queueCommentMail(deps) },
    { kind: "digest", name: "mail morning digests", everyMs: MINUTE, run: () => queueDigests(deps) },
  ] as const;
  return {
    handlers: [handle(SEND_MAIL, (job) => sendMail(deps, job))],
    chores: [
      ...scheduled.filter(({ kind }) => sent.includes(kind)),
      { name: "prune mail", everyMs: HOUR, run: (now) => pruneMail(deps, now).then(() => reviewMailTrouble(deps)) },
    ],
  };
}
