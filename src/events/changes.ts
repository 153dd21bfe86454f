import { sql } from "kysely";
import { z } from "zod";
import type { Queries, Write } from "../platform/db/database.ts";
import { isIn, prepared, preparedInsert, preparedWrite } from "../platform/db/prepared.ts";
import type { Tables } from "../platform/db/schema/tables.ts";
import { currentEpoch } from "../platform/installation.ts";
import type { PageRequest } from "../platform/page.ts";
import { commonRefusal } from "../platform/refusal.ts";
import type { Change, Kind } from "./kinds.ts";
import { lastPosition } from "./log.ts";

/** Its position is the object's version. */
export type PlacedChange = Change & { position: number };

/** For a write that follows the one which moved the head, and gives its position as a distance from there. */
export const HEAD = sql<number>`(select position from event_cursors where name = 'head')`;

const upsertChanges = preparedInsert("changes", {
  derive: { position: (fromHead) => sql`${fromHead} + ${HEAD}` },
  finish: (insert) =>
    insert.onConflict((row) =>
      row.columns(["kind", "id"]).doUpdateSet(({ ref }) => ({
        athleteId: ref("excluded.athleteId"),
        position: ref("excluded.position"),
        deleted: ref("excluded.deleted"),
      })),
    ),
});

/** One statement. The last word on each object stands. */
export function recordChanges(changes: PlacedChange[]): Write {
  const rows = new Map<string, Tables["changes"]>();
  for (const { kind, id, athleteId, position, deleted } of changes) {
    rows.set(`${kind} ${id}`, { kind, id, athleteId, position, deleted: deleted ? 1 : 0 });
  }
  return upsertChanges([...rows.values()]);
}

/** All that one athlete had now belongs to another. */
export const moveAll = preparedWrite((db, { from, into }: { from: string; into: string }) =>
  db
    .updateTable("changes")
    .set({ athleteId: into, position: HEAD })
    .where((eb) => eb.and({ athleteId: from, deleted: 0 }).and("kind", "!=", "athlete")),
);

/** The feed gives each of an athlete's objects of one kind again, as a key now sees it. */
export const listAgain = preparedWrite((db, { athleteId, kind }: { athleteId: string; kind: Kind }) =>
  db
    .updateTable("changes")
    .set({ position: HEAD })
    .where((eb) => eb.and({ athleteId, kind, deleted: 0 })),
);

/** All that an athlete had has gone with them. */
export const deleteAll = preparedWrite((db, { athleteId }: { athleteId: string }) =>
  db
    .updateTable("changes")
    .set({ deleted: 1, position: HEAD })
    .where((eb) => eb.and({ athleteId, deleted: 0 })),
);

const readVersions = prepared((db, { kind, ids }: { kind: Kind; ids: string[] }) =>
  db
    .selectFrom("changes")
    .select(["id", "position"])
    .where("kind", "=", kind)
    .where(isIn(db, "id", ids)),
);

export async function versionsOf(db: Queries, kind: Kind, ids: string[]): Promise<Map<string, number>> {
  return new Map((await readVersions(db, { kind, ids })).map(({ id, position }) => [id, position]));
}

/** Many objects can share a position, as after an erasure, so a place names the object too. */
const Cursor = z.tuple([z.string(), z.int(), z.string().regex(/^\w*$/), z.string().regex(/^[^\0]*$/)]);
type Cursor = z.infer<typeof Cursor>;

function readCursor(text: string): Cursor {
  try {
    return Cursor.parse(JSON.parse(Buffer.from(text, "base64url").toString()));
  } catch {
    throw commonRefusal("badCursor");
  }
}

export interface ChangePage<Item> {
  items: Item[];
  nextCursor: string;
  hasMore: boolean;
}

/** The objects that have changed since the cursor, each once, in the order of their last changes. */
export async function changesAfter(db: Queries, { cursor, limit }: PageRequest): Promise<ChangePage<PlacedChange>> {
  const [{ epoch }, head] = await Promise.all([currentEpoch(db), lastPosition(db)]);
  const from: Cursor = cursor === undefined ? [epoch, -1, "", ""] : readCursor(cursor);
  const [itsEpoch, ...place] = from;
  // A database that was put back by other means keeps its epoch, but is behind its readers at first.
  if (itsEpoch !== epoch || place[0] > head) throw commonRefusal("cursorGone");

  const rows = await db
    .selectFrom("changes")
    .select(["kind", "id", "athleteId", "position", "deleted"])
    // Work that was under way when an erasure began may have announced something after it.
    .select(({ selectFrom }) =>
      selectFrom("athletes")
        .select("athletes.id")
        .whereRef("athletes.id", "=", "changes.athleteId")
        .where("erasingSince", "is", null)
        .as("present"),
    )
    .where((eb) => eb(eb.refTuple("position", "kind", "id"), ">", eb.tuple(...place)))
    .$narrowType<{ kind: Kind }>()
    .orderBy("position")
    .orderBy("kind")
    .orderBy("id")
    .limit(limit + 1)
    .execute();

  const items = rows.slice(0, limit).map(({ present, ...row }) => ({ ...row, deleted: row.deleted === 1 || !present }));
  const last = items.at(-1);
  const next: Cursor = last ? [epoch, last.position, last.kind, last.id] : from;
  return { items, nextCursor: Buffer.from(JSON.stringify(next)).toString("base64url"), hasMore: rows.length > limit };
}
