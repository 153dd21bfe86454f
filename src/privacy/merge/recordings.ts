import { sql } from "kysely";
import type { Merge } from "../../accounts/claim.ts";
import { SAME_START_MS } from "../../calendar/matching.ts";
import { noteMerged } from "../../calendar/merged.ts";
import { type Edits, type Parts, recordingIdOf } from "../../calendar/recording.ts";
import { announce } from "../../events/outbox.ts";
import { chunks } from "../../platform/batch.ts";
import { athletePrefix } from "../../platform/blobs/blobs.ts";
import type { Tx } from "../../platform/db/database.ts";
import type { Platform } from "../../platform/platform.ts";
import { NAMING_RECORDINGS } from "./tables.ts";

/**
 * Gives each recording the id that the athlete who stays would have given it, so that later news of it finds it.
 * What both profiles hold of one item becomes one recording. The rows still name their old athlete afterwards.
 */
export async function renameRecordings(deps: Platform, tx: Tx, merge: Merge): Promise<void> {
  const { from, into } = merge;
  // The registry also knows items that are off the calendar now, whose edits and comments wait for their return.
  const items = await tx
    .selectFrom("recordings")
    .select(["source", "itemId"])
    .where("athleteId", "=", from)
    .union(tx.selectFrom("registry").select(["source", "itemId"]).where("athleteId", "=", from))
    .execute();
  const renamed = new Map(
    items.map(({ source, itemId }) => [recordingIdOf(from, source, itemId), recordingIdOf(into, source, itemId)]),
  );

  await combineTwins(deps, tx, merge);
  await combineEdits(tx, merge, renamed);
  for (const [table, unique] of Object.entries(NAMING_RECORDINGS)) await renameIn(tx, table, unique, renamed);
  for (const [old, id] of renamed) {
    await tx
      .updateTable("recordings")
      .set(({ fn, val }) => ({
        id,
        parts: fn("replace", ["parts", val(athletePrefix(from)), val(athletePrefix(into))]),
      }))
      .where("id", "=", old)
      .execute();
  }
  await renameInJson(tx, merge, renamed);
}

/** The ids of the made profile's recordings that are close enough in time to one of the other's to be its workout. */
export async function coinciding(tx: Tx, { from, into }: Merge): Promise<string[]> {
  const rows = await tx
    .selectFrom("recordings as made")
    .select("made.id")
    .where("made.athleteId", "=", from)
    .where((eb) =>
      eb.exists(
        eb
          .selectFrom("recordings as own")
          .select("own.id")
          .where("own.athleteId", "=", into)
          .where("own.endTime", ">=", eb("made.startTime", "-", SAME_START_MS))
          .where("own.startTime", "<=", eb("made.endTime", "+", SAME_START_MS)),
      ),
    )
    .execute();
  return rows.map(({ id }) => id);
}

/** The same file may have been imported into both. */
async function combineTwins(deps: Platform, tx: Tx, { from, into }: Merge): Promise<void> {
  const twins = await tx
    .selectFrom("recordings as made")
    .innerJoin("recordings as own", (join) =>
      join
        .on("own.athleteId", "=", into)
        .onRef("own.source", "=", "made.source")
        .onRef("own.itemId", "=", "made.itemId"),
    )
    .select(["made.id as madeId", "made.parts as madeParts", "made.activityId", "own.id", "own.parts"])
    .select("own.activityId as mergedInto")
    .where("made.athleteId", "=", from)
    .execute();
  for (const twin of twins) {
    const made: Parts = JSON.parse(twin.madeParts.replaceAll(athletePrefix(from), athletePrefix(into)));
    const own: Parts = JSON.parse(twin.parts);
    const parts = { ...made, ...own, ...(made.file?.workout && !own.file?.workout && { file: made.file }) };
    await tx
      .updateTable("recordings")
      .set({ parts: JSON.stringify(parts) })
      .where("id", "=", twin.id)
      .execute();
    await tx.deleteFrom("recordings").where("id", "=", twin.madeId).execute();
    const left = await tx.selectFrom("recordings").select("id").where("activityId", "=", twin.activityId).execute();
    if (left.length > 0) continue;
    await tx.deleteFrom("activities").where("id", "=", twin.activityId).execute();
    await noteMerged(tx, { id: twin.activityId, athleteId: into }, twin.id);
    const data = { origin: "recompute", activityId: twin.activityId, mergedInto: twin.mergedInto };
    announce(deps, tx, [{ type: "activity.deleted", athleteId: into, data }]);
  }
}

/** As when two activities merge, the later edit of each field wins. */
async function combineEdits(tx: Tx, { from, into }: Merge, renamed: Map<string, string>): Promise<void> {
  const overrides = await tx.selectFrom("overrides").selectAll().where("athleteId", "in", [from, into]).execute();
  const byId = new Map(overrides.map((override) => [override.recordingId, override]));
  for (const made of overrides) {
    const own = byId.get(renamed.get(made.recordingId) ?? "");
    if (!own) continue;
    const both = [made, own].flatMap(({ edits }) => Object.entries(JSON.parse(edits) as Edits));
    const edits = JSON.stringify(Object.fromEntries(both.sort(([, a], [, b]) => a.at - b.at)));
    await tx
      .updateTable("overrides")
      .set({ edits, pin: own.pin ?? made.pin })
      .where("recordingId", "=", own.recordingId)
      .execute();
  }
}

async function renameIn(tx: Tx, name: string, unique: string[] | null, renamed: Map<string, string>): Promise<void> {
  const table = sql.table(name);
  for (const pairs of chunks([...renamed])) {
    const olds = sql.join(pairs.map(([old]) => old));
    const newId = sql`case ${sql.ref(`${name}.recordingId`)} ${sql.join(
      pairs.map(([old, id]) => sql`when ${old} then ${id}`),
      sql` `,
    )} end`;
    if (unique) {
      const same = unique.map((column) => sql`and ${sql.ref(`own.${column}`)} = ${sql.ref(`${name}.${column}`)}`);
      const twin = sql`select 1 from ${table} as own where own.recording_id = ${newId} ${sql.join(same, sql` `)}`;
      await sql`delete from ${table} where recording_id in (${olds}) and exists (${twin})`.execute(tx);
    }
    await sql`update ${table} set recording_id = ${newId} where recording_id in (${olds})`.execute(tx);
  }
}

/** An activity keeps its id, so that its address goes on working. What is in the trash can still be restored. */
async function renameInJson(tx: Tx, { from, into }: Merge, renamed: Map<string, string>): Promise<void> {
  const rename = (json: string): string =>
    JSON.stringify(JSON.parse(json), (_, value) => (value === from ? into : (renamed.get(value) ?? value)));
  for (const { id } of await tx.selectFrom("activities").select("id").where("athleteId", "=", from).execute()) {
    const { view } = await tx.selectFrom("activities").select("view").where("id", "=", id).executeTakeFirstOrThrow();
    await tx
      .updateTable("activities")
      .set({ view: rename(view) })
      .where("id", "=", id)
      .execute();
  }
  for (const { id, contents } of await tx.selectFrom("trash").selectAll().where("athleteId", "=", from).execute()) {
    await tx
      .updateTable("trash")
      .set({ contents: rename(contents) })
      .where("id", "=", id)
      .execute();
  }
}
