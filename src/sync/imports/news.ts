import { isDeepStrictEqual } from "node:util";
import { sql } from "kysely";
import { type Parts, recordingIdOf } from "../../calendar/recording.ts";
import type { Listed } from "../../formats/exports/reader.ts";
import type { Tx } from "../../platform/db/database.ts";
import type { Tables } from "../../platform/db/schema/tables.ts";
import { type Summary, UNKNOWN_TOTALS } from "../../vocabulary/workout.ts";
import { type Examined, type FoundWorkout, fittedTo } from "./examine.ts";
import { type Result, UPLOAD } from "./imports.ts";
import type { ImportKey } from "./incoming.ts";
import { reunited } from "./reunite.ts";
import { fileOfRow, type ListedPart, partsOf, type StoredUpload, storedUploads } from "./stored-uploads.ts";

type FileRow = Omit<Tables["importFiles"], "importId" | "position" | "result"> & { result: Result };

export interface News {
  rows: FileRow[];
  /** What the calendar does not have yet. */
  items: { itemId: string; parts: Parts }[];
  /** A job is still queued for one of the workouts examined. */
  followsJobs: boolean;
}

/** Compares what was examined with what is stored or on its way. The caller holds the athlete's lock. */
export async function newsIn(tx: Tx, { athleteId, importId }: ImportKey, given: Examined[]): Promise<News> {
  const examined = await reunited(tx, athleteId, given);
  const idOf = (itemId: string): string => recordingIdOf(athleteId, UPLOAD, itemId);
  const listedIds = examined.flatMap(({ listed }) => listed?.id ?? []);
  const ids = [...examined.flatMap((one) => ("itemId" in one ? one.itemId : [])), ...listedIds].map(idOf);
  const stored = new Map((await storedUploads(tx, ids)).map((recording) => [recording.id, recording]));
  const onTheirWay = await queuedAmong(tx, ids);
  const told = await toldAmong(tx, importId, listedIds);
  const coming = await queuedByOthers(tx, { athleteId, importId }, listedIds);

  const news: News = { rows: [], items: [], followsJobs: onTheirWay.length > 0 };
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

    let found: FoundWorkout = one;
    if (listed && !hasFile) {
      // An index that is imported without its files speaks of those that came before.
      const file = await fileOfRow(tx, athleteId, listed);
      const recordingId = coming.get(listed.id);
      if (file) {
        stored.set(file.id, file);
        found = { path, itemId: file.itemId, listed: fittedTo(partsOf(file).file?.workout, listed) };
      } else if (recordingId && recordingId !== idOf(listed.id)) {
        news.rows.push({ ...row, recordingId, result: "duplicate" });
        continue;
      }
    }
    if (found.listed && found.itemId !== found.listed.id) {
      const { id } = found.listed;
      const alone = partsOf(stored.get(idOf(id))).summary;
      const summary = (alone || coming.get(id) === idOf(id)) && besideItsFile(alone, found.listed);
      if (summary) news.items.push({ itemId: id, parts: { summary } });
    }

    const recordingId = idOf(found.itemId);
    const known = stored.get(recordingId);
    const twins = onTheirWay.filter((twin) => twin.recordingId === recordingId);
    const parts = newPartsOf(found, known, twins);
    if (!parts.file && !parts.summary) {
      news.rows.push({ ...row, recordingId, result: known?.hidden ? "deleted" : "duplicate" });
      continue;
    }
    const damage = parts.file?.workout?.damaged && { reason: "damaged", cause: parts.file.workout.warnings.join(" ") };
    news.rows.push({ ...row, recordingId, result: "queued", updates: known || twins[0] ? 1 : 0, ...damage });
    onTheirWay.push({ recordingId, listedId: row.listedId });
    news.items.push({ itemId: found.itemId, parts });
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

/** An earlier import had the row without its file. It moves to the file's start, which may be hours away. */
function besideItsFile(alone: ListedPart | undefined, listed: Listed): ListedPart | undefined {
  const { startTime } = listed.summary;
  const part = improved(alone, listed) ?? alone;
  const fitted = part && { ...part, summary: { ...part.summary, startTime } };
  return isDeepStrictEqual(fitted, alone) ? undefined : fitted;
}

/** A newer export's word replaces an older one's, and an older one only fills gaps. Nothing if that changes nothing. */
function improved(before: ListedPart | undefined, listed: Listed): ListedPart | undefined {
  const { id: listedId, summary, asOf, missingFile } = listed;
  const names = { listedId, ...(missingFile && { missingFile }) };
  // It is marked as edited because it has the sport that the athlete last chose, where a file has the watch's.
  if (!before) return { summary, edited: true, asOf, ...names };
  const stored = { ...UNKNOWN_TOTALS, ...before.summary };
  const [older, newer] = asOf >= (before.asOf ?? 0) ? [stored, summary] : [summary, stored];
  const { sport, kind, indoor } = newer.sport === "other" && older.sport !== "other" ? older : newer;
  const said = Object.fromEntries(Object.entries(newer).filter(([, value]) => value !== null));
  const merged: Summary = { ...older, ...said, sport, kind, indoor };
  if (isDeepStrictEqual(JSON.parse(JSON.stringify(merged)), stored)) return undefined;
  return { summary: merged, edited: true, asOf: Math.max(asOf, before.asOf ?? 0), ...names };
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

/** The recording that each of these rows is on its way to, from another of the athlete's imports. */
async function queuedByOthers(
  tx: Tx,
  { athleteId, importId }: ImportKey,
  listedIds: string[],
): Promise<Map<string | null, string | null>> {
  if (listedIds.length === 0) return new Map();
  const others = tx.selectFrom("imports").select("id").where("athleteId", "=", athleteId).where("id", "!=", importId);
  const rows = await tx
    .selectFrom("importFiles")
    .select(["listedId", "recordingId"])
    .where("importId", "in", others)
    .where("listedId", "in", listedIds)
    .where("result", "=", "queued")
    .execute();
  return new Map(rows.map(({ listedId, recordingId }) => [listedId, recordingId]));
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
