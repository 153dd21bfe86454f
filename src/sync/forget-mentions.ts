import type { Source } from "../connections/connections.ts";
import type { Mention } from "../events/outbox.ts";
import { chunks } from "../platform/batch.ts";
import type { Queries } from "../platform/db/database.ts";

const COPIES = [
  ["events", "position"],
  ["webhookDeliveries", "id"],
] as const;

/** Deletes the events, and the webhooks made from them, that describe these of a source's items, or any of them. */
export async function forgetMentions(db: Queries, { athleteId, source }: Source, itemIds?: Set<string>): Promise<void> {
  const isMeant = ([from, itemId]: Mention): boolean => from === source && (itemIds?.has(itemId) ?? true);
  for (const [table, key] of COPIES) {
    const rows = await db
      .selectFrom(table)
      .select([`${key} as id`, "mentions"])
      .where("athleteId", "=", athleteId)
      .where("mentions", "is not", null)
      .execute();
    const ids = rows.filter(({ mentions }) => JSON.parse(mentions ?? "[]").some(isMeant)).map(({ id }) => id);
    for (const some of chunks(ids)) await db.deleteFrom(table).where(key, "in", some).execute();
  }
}
