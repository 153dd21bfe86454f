import { z } from "zod";
import { DAY, iso } from "../platform/clock.ts";
import type { Provider } from "../providers/provider.ts";
import { SURPRISE_CODES } from "../providers/surprises.ts";
import type { ConnectionDeps } from "./deps.ts";

const SHOWN_FOR_MS = 7 * DAY;
const MOST_SHOWN = 10;

export const SurpriseView = z
  .object({
    code: z.enum(SURPRISE_CODES),
    about: z.string().describe("The field's path, or the host."),
    message: z.string().describe("In English. It holds no token and no personal data."),
    lastSeenAt: z.iso.datetime(),
  })
  .meta({ id: "ProviderSurprise" });
export type SurpriseView = z.infer<typeof SurpriseView>;

/** One that cannot be saved is dropped: the next such reply brings it again. */
export async function saveSurprises({ db, clock, log, surprises }: ConnectionDeps): Promise<void> {
  const lastSeenAt = clock.now();
  const rows = surprises.take().map((surprise) => ({ ...surprise, firstSeenAt: lastSeenAt, lastSeenAt }));
  if (rows.length === 0) return;
  const saved = await db
    .transact(async (tx) => {
      await tx
        .deleteFrom("providerSurprises")
        .where("lastSeenAt", "<", lastSeenAt - SHOWN_FOR_MS)
        .execute();
      return tx
        .insertInto("providerSurprises")
        .values(rows)
        .onConflict((row) => row.columns(["provider", "message"]).doUpdateSet({ lastSeenAt }))
        .returningAll()
        .execute();
    })
    .catch(() => rows);
  for (const { provider, message, firstSeenAt } of saved)
    if (firstSeenAt === lastSeenAt) log.warn({ provider }, message);
}

/** Those of the last week, newest first, but for hosts that have been allowed since. */
export async function surprisesFrom(deps: ConnectionDeps, { name, isFileHost }: Provider): Promise<SurpriseView[]> {
  await saveSurprises(deps);
  const rows = await deps.db
    .selectFrom("providerSurprises")
    .select(["code", "about", "message", "lastSeenAt"])
    .where("provider", "=", name)
    .where("lastSeenAt", ">=", deps.clock.now() - SHOWN_FOR_MS)
    .orderBy("lastSeenAt", "desc")
    .orderBy("message")
    .limit(MOST_SHOWN)
    .execute();
  return rows
    .filter(({ code, about }) => code !== "refusedHost" || !isFileHost?.(about))
    .map((row) => ({ ...row, lastSeenAt: iso(row.lastSeenAt) }));
}
