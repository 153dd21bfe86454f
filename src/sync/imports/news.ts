import { isDeepStrictEqual } from "node:util";
import { sql } from "kysely";
import { type Parts, recordingIdOf } from "../../calendar/recording.ts";
import type { Listed } from "../../formats/exports/reader.ts";
import type { Tx } from "../../platform/db/database.ts";
import type { Tables } from "../../platform/db/schema/tables.ts";
import { type Summary, UNKNOWN_TOTALS } from "../../vocabulary/workout.ts";
import type { Examined, FoundWorkout } from "./examine.ts";
import { type Result, UPLOAD } from "./imports.ts";
import type { ImportKey } from "./incoming.ts";
import { partsOf, type StoredUpload, storedUploads } from "./stored-uploads.ts";

type FileRow = Omit<Tables["importFiles"], "importId" | "position" | "result"> & { result: Result };

export interface News {
  rows: FileRow[];
  /** What the calendar does not have yet. */
  items: { itemId: string; parts: Parts }[];
}

/** Compares what was examined with what is stored or on its way. The caller holds the athlete's lock. */
export async function newsIn(tx: Tx, { athleteId, importId }: ImportKey, examined: Examined[]): Promise<News> {
  const idOf = (itemId: string): string => recordingIdOf(athleteId, UPLOAD, itemId);
  const listedIds = examined.flatMap(({ listed }) => listed?.id ?? []);
  const ids = [...examined.flatMap((one) => ("itemId" in one ? one.itemId : [])), ...listedIds].map(idOf);
  const stored = new Map((await storedUploads(tx, ids)).map((recording) => [recording.id, recording]));
  const onTheirWay = await queuedAmong(tx, ids);
  const told = await toldAmong(tx, importId, listedIds);

  const news: News = { rows: [], items: [] };
  for (const one of examined) {
    const { path, listed } = one;
    const hasFile = "itemId" in one && one.itemId !== listed?.id;
    // A summary stands alone only if no file has taken it.
    if (listed && !hasFile && told.has(listed.id)) continue;
    if (listed) told.add(listed.id);
    const row = {
      path,
      reason: null,
      cause: null,
      recordingId: null,
      listedId: listed?.id ?? null,
      updates: 0,
    } as const;
    if (!("itemId" in one)) {
      news.rows.push({ ...row, result: one.result, reason: one.reason, cause: one.cause });
      continue;
    }

    const recordingId = idOf(one.itemId);
    const known = stored.get(recordingId);
    const twins = onTheirWay.filter((twin) => twin.recordingId === recordingId);
    const parts = newPartsOf(one, known, twins);
    if (!parts.file && !parts.summary) {
      news.rows.push({ ...row, recordingId, result: known?.hidden ? "deleted" : "duplicate" });
      continue;
    }
    const damage = parts.file?.workout?.damaged && { reason: "damaged", cause: parts.file.workout.warnings.join(" ") };
    news.rows.push({ ...row, recordingId, result: "queued", updates: known || twins[0] ? 1 : 0, ...damage });
    onTheirWay.push({ recordingId, listedId: row.listedId });

    // An earlier import had the summary without its file. It moves to the file's start, which may be hours away.
    const alone = listed && parts.file && partsOf(stored.get(idOf(listed.id))).summary;
    const moved = alone && improved(alone, { ...listed, asOf: Math.max(listed.asOf, alone.asOf ?? 0) });
    if (moved) news.items.push({ itemId: listed.id, parts: { summary: moved } });
    news.items.push({ itemId: one.itemId, parts });
  }
  return news;
}

type Queued = Pick<FileRow, "recordingId" | "listedId">;

function newPartsOf({ file, listed }: FoundWorkout, known: StoredUpload | undefined, twins: Queued[]): Parts {
  if (known?.hidden) return {};
  const isSent = twins.some(({ listedId }) => listedId === listed?.id);
  const summary = listed && !isSent && improved(partsOf(known).summary, listed);
  return { ...(file && !known && twins.length === 0 && { file }), ...(summary && { summary }) };
}

/** A newer export's word replaces an older one's, and an older one only fills gaps. Nothing if that changes nothing. */
function improved(before: Parts["summary"], { summary, asOf }: Listed): Parts["summary"] {
  // It is marked as edited because it has the sport that the athlete last chose, where a file has the watch's.
  if (!before) return { summary, edited: true, asOf };
  const stored = { ...UNKNOWN_TOTALS, ...before.summary };
  const [older, newer] = asOf >= (before.asOf ?? 0) ? [stored, summary] : [summary, stored];
  const { sport, kind, indoor } = newer.sport === "other" && older.sport !== "other" ? older : newer;
  const said = Object.fromEntries(Object.entries(newer).filter(([, value]) => value !== null));
  const merged: Summary = { ...older, ...said, sport, kind, indoor };
  if (isDeepStrictEqual(JSON.parse(JSON.stringify(merged)), stored)) return undefined;
  return { summary: merged, edited: true, asOf: Math.max(asOf, before.asOf ?? 0) };
}

async function queuedAmong(tx: Tx, recordingIds: string[]): Promise<Queued[]> {
  if (recordingIds.length === 0) return [];
  return tx
    .selectFrom("importFiles")
    .select(["recordingId", "listedId"])
    .where("result", "=", sql.lit("queued"))
    .where("recordingId", "in", recordingIds)
    .execute();
}

/** Those of an export's workouts that already have a row in this import. */
async function toldAmong(tx: Tx, importId: string, listedIds: string[]): Promise<Set<string | null>> {
  if (listedIds.length === 0) return new Set();
  const rows = await tx
    .selectFrom("importFiles")
    .select("listedId")
    .where("importId", "=", importId)
    .where("listedId", "in", listedIds)
    .execute();
  return new Set(rows.map(({ listedId }) => listedId));
}
