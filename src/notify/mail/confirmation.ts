import { countAttempt } from "../../accounts/attempts.ts";
import { getPerson } from "../../accounts/people.ts";
import { opens } from "../../platform/cipher.ts";
import { HOUR } from "../../platform/clock.ts";
import type { Tx } from "../../platform/db/database.ts";
import { idOf } from "../../platform/ids.ts";
import type { NotifyDeps } from "../deps.ts";
import type { Language } from "../figures.ts";
import { refusal } from "../refusals.ts";
import { addressHashOf } from "./choices.ts";
import type { Letter } from "./letter.ts";
import { type Mail, queueMail } from "./outbox.ts";
import { recipientOf } from "./recipient.ts";
import { kindsSent } from "./settings.ts";
import { WORDS } from "./words.ts";

// An address may be mistyped or made up. Its link works only for the account's owner, signed in, so a stranger who
// gets the mail can do nothing with it, and gets no other.

const MOST_IN_AN_HOUR = 3;

function claimOf(personId: string, email: string): string {
  return `confirm ${personId} ${addressHashOf(email)}`;
}

/** Invitations go to whatever address their sender gives. */
function mailsAccounts({ settings }: NotifyDeps): boolean {
  return kindsSent(settings).some((kind) => kind !== "invitations");
}

/** Queues the mail, or else gives the seconds to wait. */
async function queueConfirmation(deps: NotifyDeps, tx: Tx, personId: string, language?: Language): Promise<number> {
  const limit = { subject: idOf("confirmations for", personId), most: MOST_IN_AN_HOUR };
  const retryAfterS = await countAttempt(deps, tx, HOUR, [limit]);
  if (!retryAfterS) await queueMail(deps, tx, { kind: "confirmations", personId, language });
  return retryAfterS;
}

/** For whoever has just signed in or changed their address. Each address is asked only once. */
export async function offerConfirmation(deps: NotifyDeps, personId: string, language?: Language): Promise<void> {
  if (!mailsAccounts(deps)) return;
  await deps.db.transact(async (tx) => {
    const isFirst = await tx
      .insertInto("mailAddresses")
      .values({ personId, confirmed: 0 })
      .onConflict((row) => row.doNothing())
      .returning("personId")
      .executeTakeFirst();
    if (isFirst) await queueConfirmation(deps, tx, personId, language);
  });
}

export async function askForConfirmation(deps: NotifyDeps, personId: string, language?: Language): Promise<void> {
  if (!mailsAccounts(deps)) throw refusal("mailOff");
  await deps.db.transact(async (tx) => {
    const retryAfterS = await queueConfirmation(deps, tx, personId, language);
    if (retryAfterS) throw refusal("tooMuchMail", { retryAfterS });
  });
}

/** It names nobody, since a stranger may read it. */
export async function confirmationLetter({ db, cipher, settings }: NotifyDeps, mail: Mail): Promise<Letter | null> {
  const to = await recipientOf(db, mail.personId ?? "", mail.language);
  if (to.choices.confirmed) return null;
  const words = WORDS[to.language].confirmation;
  const url = `${settings.publicUrl}/confirm#${encodeURIComponent(cipher.seal(claimOf(to.personId, to.email)))}`;
  const lead = words.lead(new URL(url).host);
  return { to, subject: words.subject, lead, action: { label: words.action, url }, notes: [words.note] };
}

export function confirmAddress({ db, cipher }: NotifyDeps, personId: string, token: string): Promise<void> {
  return db.transact(async (tx) => {
    // The lock makes a change of address wait, and then take this confirmation back.
    await tx.selectFrom("people").select("id").where("id", "=", personId).forShare().execute();
    const { email } = await getPerson(tx, personId);
    if (!opens(cipher, token) || cipher.open(token) !== claimOf(personId, email)) throw refusal("notYourAddress");
    await tx
      .insertInto("mailAddresses")
      .values({ personId, confirmed: 1 })
      .onConflict((row) => row.column("personId").doUpdateSet({ confirmed: 1 }))
      .execute();
  });
}
