import type { SendMailOptions } from "nodemailer";
import { revokeMailedResetLinks } from "../../accounts/links.ts";
import type { Job } from "../../jobs/job.ts";
import { failed, rejected } from "../../jobs/outcome.ts";
import { replayNow } from "../../jobs/queries.ts";
import type { Queries } from "../../platform/db/database.ts";
import { clearTrouble, noteTrouble, troubleSince } from "../../platform/troubles.ts";
import type { NotifyDeps } from "../deps.ts";
import { commentsLetter } from "./comments.ts";
import { confirmationLetter } from "./confirmation.ts";
import { digestLetter } from "./digest.ts";
import { invitationLetter } from "./invitations.ts";
import { type Letter, render } from "./letter.ts";
import { MAIL_JOBS, type Mail } from "./outbox.ts";
import { resetLetter } from "./resets.ts";
import { senderOf } from "./settings.ts";
import { checkServer, submit } from "./smtp.ts";
import { stopUrl } from "./stop.ts";

/** Each gives null if the mail is no longer wanted or allowed. */
const WRITERS: Record<Mail["kind"], (deps: NotifyDeps, mail: Mail) => Promise<Letter | null>> = {
  confirmations: confirmationLetter,
  invitations: invitationLetter,
  resets: resetLetter,
  comments: commentsLetter,
  digest: digestLetter,
};

const NO_SERVER = "Mail is waiting, but the process that runs jobs has no LAPWING_SMTP_URL.";

export async function sendMail(deps: NotifyDeps, job: Job<{ mailId: string }>): Promise<void> {
  const { db, settings } = deps;
  const mail = await unsent(db).where("id", "=", job.payload.mailId).executeTakeFirst();
  if (!mail) return;
  await deps.hold.gate();
  const server = settings.smtpUrl;
  if (!server) return fail(deps, { note: NO_SERVER, final: false });
  const isSent = mail.kind === "confirmations" || settings.mailKinds.includes(mail.kind);
  const letter = isSent ? await WRITERS[mail.kind](deps, mail) : null;
  if (!letter) return end(deps, db, mail);

  job.signal.throwIfAborted();
  // A shutdown between the server's acceptance and our note of it would send the mail again.
  await job.uninterrupted(async () => {
    const fault = await submit(deps, server, messageOf(deps, mail, letter));
    if (fault?.wasRead && mail.kind === "resets") await revokeMailedResetLinks(db, letter.to.personId ?? "", mail.id);
    if (fault) return fail(deps, fault);
    await db.transact(async (tx) => {
      await end(deps, tx, mail);
      if ((await troubleSince(tx, "mail")) === null) return;
      await clearTrouble(tx, { kind: "mail" });
      await replayNow(deps, tx, MAIL_JOBS);
    });
  });
}

function unsent(db: Queries) {
  return db.selectFrom("mails").selectAll().where("endedAt", "is", null);
}

async function end({ clock }: NotifyDeps, db: Queries, { id }: Mail): Promise<void> {
  await db.updateTable("mails").set({ endedAt: clock.now(), address: null }).where("id", "=", id).execute();
}

async function fail(deps: NotifyDeps, { note, final }: { note: string; final: boolean }): Promise<never> {
  await noteTrouble(deps, { kind: "mail" }, note);
  throw final ? rejected("mailRefused", note) : failed("mailRefused", note, { ours: true });
}

function messageOf(deps: NotifyDeps, { id, kind }: Mail, letter: Letter): SendMailOptions {
  const from = senderOf(deps.settings);
  // A confirmation comes once, so there is nothing to stop.
  const stop = kind === "confirmations" ? null : { kind, url: stopUrl(deps, kind, letter.to) };
  return {
    from,
    to: { name: "", address: letter.to.email },
    subject: letter.subject,
    ...render(letter, stop),
    date: new Date(deps.clock.now()),
    // The same at every attempt, so that a mailbox can drop a repeat after an acceptance that was lost on its way.
    messageId: `<${id}@${from.address.split("@").at(-1)}>`,
    headers: {
      ...(stop && {
        // Folding would break the address, and RFC 8058 wants it whole.
        "List-Unsubscribe": { prepared: true, value: `<${stop.url}>` },
        "List-Unsubscribe-Post": "List-Unsubscribe=One-Click",
      }),
      "Auto-Submitted": "auto-generated",
    },
  };
}

/** The next mail that is accepted ends a trouble. This ends one that has outlived all the mail that it held up. */
export async function reviewMailTrouble(deps: NotifyDeps): Promise<void> {
  const { db, settings } = deps;
  if ((await troubleSince(db, "mail")) === null || (await unsent(db).limit(1).executeTakeFirst())) return;
  if (await deps.hold.current()) return;
  if (!settings.smtpUrl || !(await checkServer(deps, settings.smtpUrl))) await clearTrouble(db, { kind: "mail" });
}
