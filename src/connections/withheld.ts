import { type AliasedRawBuilder, sql } from "kysely";
import { chunks } from "../platform/batch.ts";
import { DAY, iso } from "../platform/clock.ts";
import type { Queries, Tx } from "../platform/db/database.ts";
import type { Withheld } from "../providers/provider.ts";
import type { Period } from "../providers/time.ts";
import { type Connection, labelOf } from "./connections.ts";
import type { ConnectionView } from "./view.ts";

/** Remembers what a list withheld. Given the period that the list covers in full, it forgets what has left it. */
export async function noteWithheld(
  tx: Tx,
  { id: connectionId, athleteId }: Connection,
  withheld: Withheld[] = [],
  covered?: Period,
): Promise<void> {
  for (const some of chunks(withheld)) {
    await tx
      .insertInto("withheldWorkouts")
      .values(some.map((one) => ({ ...one, connectionId, athleteId })))
      .onConflict((row) => row.doNothing())
      .execute();
  }
  if (!covered) return;
  const listed = new Set(withheld.map(({ itemId }) => itemId));
  const known = await tx
    .selectFrom("withheldWorkouts")
    .select("itemId")
    .where("connectionId", "=", connectionId)
    .where("localDate", ">", iso(covered.from + DAY).slice(0, 10))
    .execute();
  for (const gone of chunks(known.map(({ itemId }) => itemId).filter((itemId) => !listed.has(itemId)))) {
    await tx
      .deleteFrom("withheldWorkouts")
      .where("connectionId", "=", connectionId)
      .where("itemId", "in", gone)
      .execute();
  }
}

/** A column for a query of connections, which spares most of them a second one. */
export function hasWithheld(idColumn: string): AliasedRawBuilder<1 | null, "anyWithheld"> {
  return sql<1 | null>`(select 1 from withheld_workouts where connection_id = ${sql.ref(idColumn)} limit 1)`.as(
    "anyWithheld",
  );
}

/** By connection. A workout that was stored before it was withheld is not missing, and does not count. */
export async function withheldCounts(
  db: Queries,
  athleteIds: string[],
): Promise<(connectionId: string) => ConnectionView["withheld"]> {
  const rows = await db
    .selectFrom("withheldWorkouts as w")
    .innerJoin("connections as c", "c.id", "w.connectionId")
    .leftJoin("registry as r", (join) =>
      join
        .onRef("r.athleteId", "=", "w.athleteId")
        .onRef("r.source", "=", "c.provider")
        .onRef("r.itemId", "=", "w.itemId"),
    )
    .select(({ fn }) => ["w.connectionId", "c.provider", "w.origin", fn.countAll<number>().as("count")])
    .where("w.athleteId", "in", athleteIds)
    .where("r.fileRevision", "is", null)
    .groupBy(["w.connectionId", "c.provider", "w.origin"])
    .orderBy("w.origin")
    .execute();
  return (id) =>
    rows
      .filter(({ connectionId }) => connectionId === id)
      .map(({ provider, origin, count }) => {
        const why = `${labelOf(provider)} may not pass on the workouts that it gets from ${origin}.`;
        return { origin, count, message: `${why} Missing here: ${count}. Import their files instead.` };
      });
}
