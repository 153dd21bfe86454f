import type { Viewer } from "../../accounts/access.ts";
import { getPerson, type Person } from "../../accounts/people.ts";
import type { Queries } from "../../platform/db/database.ts";
import type { Language, Reader } from "../figures.ts";
import { type MailChoices, mailChoicesOf } from "./choices.ts";

/** Someone with an account, as they are when their mail is sent. */
export interface Recipient extends Reader, Pick<Person, "email" | "roles"> {
  personId: string;
  /** Whatever the mail says is read as them, so the API's access rules hold for it. */
  viewer: Viewer;
  choices: MailChoices;
}

/** Whether this kind of mail is switched on, for an address that is known to be theirs. */
export function takes({ choices }: Recipient, kind: "resets" | "comments" | "digest"): boolean {
  return choices.confirmed && choices[kind];
}

/** `asked` is the language of the page on which the mail was asked for. */
export async function recipientOf(db: Queries, personId: string, asked: Language | null = null): Promise<Recipient> {
  const { name, email, roles, units, language, athleteId } = await getPerson(db, personId);
  const choices = await mailChoicesOf(db, personId);
  const profile = await db.selectFrom("athletes").select("language").where("id", "=", athleteId).executeTakeFirst();
  return {
    personId,
    email,
    roles,
    units,
    language: language ?? asked ?? choices.language ?? profile?.language ?? "en",
    viewer: { kind: "person", id: personId, name, readOnly: true },
    choices,
  };
}
