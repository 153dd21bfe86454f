import type { Selectable } from "kysely";
import { enqueue } from "../../jobs/enqueue.ts";
import { jobKind } from "../../jobs/job.ts";
import { cancelJobs } from "../../jobs/queries.ts";
import { DAY } from "../../platform/clock.ts";
import type { Tx } from "../../platform/db/database.ts";
import type { Tables } from "../../platform/db/schema/tables.ts";
import type { Platform } from "../../platform/platform.ts";

export type Mail = Selectable<Tables["mails"]>;

/** The payload is an id alone, so no job or dead letter holds an address, a link or a word of the mail. */
export const SEND_MAIL = jobKind<{ mailId: string }>("mail");

/** After this a mail is given up. The row of a digest must outlast its day, since it keeps a second from being sent. */
const LIFE_MS: Record<Mail["kind"], number> = {
  confirmations: DAY,
  resets: DAY,
  digest: 2 * DAY,
  comments: 3 * DAY,
  invitations: 7 * DAY,
};
const KINDS = Object.keys(LIFE_MS) as Mail["kind"][];

/** A group for each kind: a reset never waits behind digests, and the server sees five connections at most. */
function groupOf(kind: Mail["kind"]): string {
  return `mail/${kind}`;
}

export const MAIL_JOBS = { groups: KINDS.map(groupOf), lanes: ["outbound"] as const };

/** Does nothing if a mail has this id already. `address` is given in the clear. */
export async function queueMail(deps: Platform, tx: Tx, mail: Partial<Mail> & Pick<Mail, "kind">): Promise<void> {
  const { id = deps.newId(), kind, address } = mail;
  const fresh = await tx
    .insertInto("mails")
    .values({ ...mail, id, address: address && deps.cipher.seal(address), createdAt: deps.clock.now() })
    .onConflict((row) => row.column("id").doNothing())
    .returning("id")
    .executeTakeFirst();
  const placement = { athleteId: null, lane: "outbound", group: groupOf(kind), key: id } as const;
  if (fresh) await enqueue(deps, tx, [SEND_MAIL.job({ mailId: id }, placement)]);
}

export function pruneMail({ db }: Platform, trustedNow: number): Promise<void> {
  return db.transact(async (tx) => {
    for (const kind of KINDS) {
      const old = await tx
        .deleteFrom("mails")
        .where((eb) => eb("kind", "=", kind).and("createdAt", "<", trustedNow - LIFE_MS[kind]))
        .returning(["id", "endedAt"])
        .execute();
      for (const { id, endedAt } of old) if (endedAt === null) await cancelJobs(tx, { ...MAIL_JOBS, key: id });
    }
  });
}
