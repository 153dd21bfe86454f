import { z } from "zod";
import { revokeMailedResetLinks } from "../../accounts/links.ts";
import { getPerson } from "../../accounts/people.ts";
import { Profile } from "../../athletes/athletes.ts";
import type { Queries } from "../../platform/db/database.ts";
import { idOf } from "../../platform/ids.ts";
import type { Platform } from "../../platform/platform.ts";
import { refusal } from "../refusals.ts";

const Detail = z.enum(["injuries", "risk", "recovery", "commentText"]);
export type Detail = z.infer<typeof Detail>;

export const MailChoices = z
  .object({
    confirmed: z.boolean().describe("Whether you have confirmed your address. Until then it gets only invitations."),
    invitations: z.boolean().describe("Whether others may mail an invitation to your address."),
    resets: z.boolean().describe("Whether a link to reset your password may be mailed."),
    comments: z.boolean(),
    digest: z.boolean().describe("It is sent only to a coach."),
    digestHour: z.int().min(0).max(12),
    timeZone: Profile.shape.timeZone.nullable().describe("Of `digestHour`. Null follows your athlete's profile."),
    language: z.enum(["en", "es"]).nullable().describe("Used while your account follows the browser."),
    details: z.array(Detail).max(8).describe("The health details that your mail may hold."),
  })
  .meta({ id: "MailChoices" });
export type MailChoices = z.infer<typeof MailChoices>;

export const MailChanges = MailChoices.omit({ confirmed: true }).partial().strict();

/** Nothing about training is sent until they ask. */
const UNCHOSEN = { resets: 1, comments: 0, digest: 0, digestHour: 7, timeZone: null, language: null, details: "[]" };

export async function mailChoicesOf(db: Queries, personId: string): Promise<MailChoices> {
  const { email } = await getPerson(db, personId);
  const row = await db.selectFrom("mailChoices").selectAll().where("personId", "=", personId).executeTakeFirst();
  const { resets, comments, digest, digestHour, timeZone, language, details } = row ?? UNCHOSEN;
  const switches = { resets: resets === 1, comments: comments === 1, digest: digest === 1 };
  const invitations = await takesInvitations(db, email);
  const address = await db.selectFrom("mailAddresses").selectAll().where("personId", "=", personId).executeTakeFirst();
  const confirmed = address?.confirmed === 1;
  return { confirmed, invitations, ...switches, digestHour, timeZone, language, details: JSON.parse(details) };
}

export function chooseMail(
  { db }: Platform,
  personId: string,
  changes: z.infer<typeof MailChanges>,
): Promise<MailChoices> {
  return db.transact(async (tx) => {
    // The lock keeps two switches that are flipped together from undoing each other.
    await tx.selectFrom("people").select("id").where("id", "=", personId).forUpdate().execute();
    const { email, athleteId } = await getPerson(tx, personId);
    const {
      confirmed: _,
      invitations,
      resets,
      comments,
      digest,
      details,
      ...rest
    } = {
      ...(await mailChoicesOf(tx, personId)),
      ...changes,
    };
    if (digest && !rest.timeZone && !athleteId) throw refusal("timeZoneNeeded");
    const switches = { resets: resets ? 1 : 0, comments: comments ? 1 : 0, digest: digest ? 1 : 0 } as const;
    const row = { ...rest, ...switches, details: JSON.stringify([...new Set(details)]) };
    await tx
      .insertInto("mailChoices")
      .values({ personId, ...row })
      .onConflict((taken) => taken.column("personId").doUpdateSet(row))
      .execute();
    if (!resets) await revokeMailedResetLinks(tx, personId);
    if (invitations) await tx.deleteFrom("mailStops").where("addressHash", "=", addressHashOf(email)).execute();
    else await stopInvitations(tx, addressHashOf(email));
    return mailChoicesOf(tx, personId);
  });
}

export function addressHashOf(email: string): string {
  return idOf("mail", email);
}

export async function takesInvitations(db: Queries, email: string): Promise<boolean> {
  const stops = db.selectFrom("mailStops").selectAll().where("addressHash", "=", addressHashOf(email));
  return (await stops.executeTakeFirst()) === undefined;
}

export async function stopInvitations(db: Queries, addressHash: string): Promise<void> {
  await db
    .insertInto("mailStops")
    .values({ addressHash })
    .onConflict((row) => row.doNothing())
    .execute();
}
