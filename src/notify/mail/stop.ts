import { opens } from "../../platform/cipher.ts";
import type { NotifyDeps } from "../deps.ts";
import { refusal } from "../refusals.ts";
import { addressHashOf, chooseMail, stopInvitations } from "./choices.ts";
import { MailKind } from "./settings.ts";

/** Tells these tokens from everything else that the installation seals. */
const PURPOSE = "stop";

/** The token is sealed rather than stored, so that the link of every old mail goes on working. */
export function stopUrl(deps: NotifyDeps, kind: MailKind, to: { email: string; personId?: string }): string {
  const token = deps.cipher.seal([PURPOSE, kind, to.personId ?? addressHashOf(to.email)].join(" "));
  return `${deps.settings.publicUrl}/unsubscribe?${new URLSearchParams({ kind, token })}`;
}

/** Safe to repeat. It can only turn one kind of mail off, so it needs no sign-in. */
export async function stopMail(deps: NotifyDeps, token: string): Promise<void> {
  const [purpose, named, whose = ""] = opens(deps.cipher, token) ? deps.cipher.open(token).split(" ") : [];
  if (purpose !== PURPOSE) throw refusal("stopLinkBroken");
  const kind = MailKind.parse(named);
  if (kind === "invitations") return stopInvitations(deps.db, whose);
  const person = await deps.db.selectFrom("people").select("id").where("id", "=", whose).executeTakeFirst();
  if (person) await chooseMail(deps, person.id, { [kind]: false });
}
