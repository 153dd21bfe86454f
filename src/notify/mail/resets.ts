import { countAttempt, networkOf } from "../../accounts/attempts.ts";
import { mailedResetLink } from "../../accounts/links.ts";
import { HOUR } from "../../platform/clock.ts";
import { idOf } from "../../platform/ids.ts";
import type { NotifyDeps } from "../deps.ts";
import type { Language } from "../figures.ts";
import { refusal } from "../refusals.ts";
import type { Letter } from "./letter.ts";
import { type Mail, queueMail } from "./outbox.ts";
import { recipientOf, takes } from "./recipient.ts";
import { kindsSent } from "./settings.ts";
import { WORDS } from "./words.ts";

const MOST_IN_AN_HOUR = { fromNetwork: 20, toAddress: 3 };

/** It never looks for the account, so neither its reply, its limits nor its time can tell whether there is one. */
export async function askForReset(
  deps: NotifyDeps,
  { email, language, ip }: { email: string; language?: Language | undefined; ip: string },
): Promise<void> {
  if (!kindsSent(deps.settings).includes("resets")) throw refusal("mailOff");
  await deps.db.transact(async (tx) => {
    const retryAfterS = await countAttempt(deps, tx, HOUR, [
      { subject: idOf("resets from", networkOf(ip)), most: MOST_IN_AN_HOUR.fromNetwork },
      { subject: idOf("resets to", email), most: MOST_IN_AN_HOUR.toAddress },
    ]);
    if (retryAfterS) throw refusal("tooMuchMail", { retryAfterS });
    await queueMail(deps, tx, { kind: "resets", address: email, language });
  });
}

/** The link is made only now, so its hour starts when the mail leaves. */
export function resetLetter(deps: NotifyDeps, mail: Mail): Promise<Letter | null> {
  const email = deps.cipher.open(mail.address ?? "");
  return deps.db.transact(async (tx) => {
    // The lock makes a change of address, or of the switch, wait for the link that it must revoke.
    const person = await tx.selectFrom("people").select("id").where("email", "=", email).forShare().executeTakeFirst();
    const to = person && (await recipientOf(tx, person.id, mail.language));
    if (!to || !takes(to, "resets")) return null;
    const words = WORDS[to.language].reset;
    const { url } = await mailedResetLink(deps, tx, to.personId, mail.id);
    const lead = words.lead(new URL(url).host);
    return { to, subject: words.subject, lead, action: { label: words.action, url }, notes: [words.note] };
  });
}
