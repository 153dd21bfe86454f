import { z } from "zod";
import type { Viewer } from "../../accounts/access.ts";
import { countAttempt } from "../../accounts/attempts.ts";
import { linkIn, type StoredLink } from "../../accounts/links.ts";
import { Email, getPerson, rolesOf } from "../../accounts/people.ts";
import { dateAtOffset } from "../../athletes/local-time.ts";
import { HOUR } from "../../platform/clock.ts";
import type { Queries } from "../../platform/db/database.ts";
import { idOf } from "../../platform/ids.ts";
import { notFound } from "../../platform/refusal.ts";
import type { NotifyDeps } from "../deps.ts";
import { dayName } from "../figures.ts";
import { refusal } from "../refusals.ts";
import { takesInvitations } from "./choices.ts";
import type { Letter } from "./letter.ts";
import { type Mail, queueMail } from "./outbox.ts";
import { kindsSent } from "./settings.ts";
import { WORDS } from "./words.ts";

const MOST_IN_AN_HOUR = { fromSender: 200, toAddress: 3 };

export const Invitees = z.strictObject({
  emails: z.array(Email).min(1).max(50).describe("Only a join link may go to more than one."),
  language: z.enum(["en", "es"]).default("en"),
});

function invitationLink(db: Queries, id: string | null): Promise<StoredLink | undefined> {
  const links = db.selectFrom("links").selectAll().where("id", "=", id);
  return links.where("kind", "in", ["join", "claim", "invite"]).forShare().executeTakeFirst();
}

/** The reply is the same for an address that has asked for no invitations. */
export async function mailLink(
  deps: NotifyDeps,
  viewer: Viewer,
  linkId: string,
  { emails, language }: z.infer<typeof Invitees>,
): Promise<void> {
  if (!kindsSent(deps.settings).includes("invitations")) throw refusal("mailOff");
  const addresses = [...new Set(emails)].sort();
  await deps.db.transact(async (tx) => {
    const link = await invitationLink(tx, linkId);
    const isTheirs = link && (link.madeBy ?? link.madeWithKey) === viewer.id;
    if (!isTheirs || link.expiresAt <= deps.clock.now()) throw notFound("link");
    if (link.kind !== "join" && addresses.length > 1) throw refusal("linkForOne");
    for (const address of addresses) {
      const retryAfterS = await countAttempt(deps, tx, HOUR, [
        { subject: idOf("invitations from", viewer.id), most: MOST_IN_AN_HOUR.fromSender },
        { subject: idOf("invitations from", viewer.id, address), most: MOST_IN_AN_HOUR.toAddress },
      ]);
      if (retryAfterS) throw refusal("tooMuchMail", { retryAfterS });
      await queueMail(deps, tx, { kind: "invitations", linkId, address, language });
    }
  });
}

/** It does not name the athlete of a profile, since the address may have been mistyped. */
export async function invitationLetter(deps: NotifyDeps, mail: Mail): Promise<Letter | null> {
  const to = { email: deps.cipher.open(mail.address ?? ""), language: mail.language ?? "en" };
  const stored = await invitationLink(deps.db, mail.linkId);
  const link = stored && (await linkIn(deps, deps.db, stored.slot));
  if (!link || !(await takesInvitations(deps.db, to.email))) return null;
  const words = WORDS[to.language].invitation;
  const offers = stored.kind === "join" || stored.kind === "claim" ? [stored.kind] : rolesOf(stored);
  return {
    to,
    subject: words.subject(stored.madeBy && (await getPerson(deps.db, stored.madeBy)).name),
    lead: offers.map((offer) => words[offer]).join(" "),
    action: { label: words.action, url: link.url },
    notes: [words.note(dayName(dateAtOffset(stored.expiresAt, 0), to))],
  };
}
