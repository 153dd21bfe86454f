import type { Selectable, Updateable } from "kysely";
import { z } from "zod";
import { confirmImported } from "../../connections/confirmed-days.ts";
import { announce } from "../../events/outbox.ts";
import { iso, isoOrNull, SECOND } from "../../platform/clock.ts";
import type { Queries, Tx } from "../../platform/db/database.ts";
import type { Tables } from "../../platform/db/schema/tables.ts";
import { numberInCursor, type Page, type PageRequest, pageById, pageOf } from "../../platform/page.ts";
import type { Platform } from "../../platform/platform.ts";
import { notFound } from "../../platform/refusal.ts";
import { cutToEnd } from "../../vocabulary/text.ts";
import type { Upload } from "./incoming.ts";

/** The source of every recording that came as a file. */
export const UPLOAD = "upload";

const Counts = z.object({
  queued: z.int().describe("On the way to the calendar."),
  imported: z.int().describe("Became a new activity."),
  joined: z.int().describe("Became another recording of an activity."),
  updated: z.int().describe("Had been imported before, and gained a name or the like from this export."),
  duplicate: z.int().describe("Had been imported before."),
  deleted: z.int().describe("Belongs to an activity that a person deleted, which stays deleted."),
  skipped: z.int().describe("Holds no workout."),
  failed: z.int(),
});
export type Counts = z.infer<typeof Counts>;

export const Result = Counts.keyof();
export type Result = z.infer<typeof Result>;

export const NO_FILES: Counts = {
  queued: 0,
  imported: 0,
  joined: 0,
  updated: 0,
  duplicate: 0,
  deleted: 0,
  skipped: 0,
  failed: 0,
};

export const ImportView = z
  .object({
    id: z.string(),
    athleteId: z.string(),
    name: z.string().describe("Of the folder that the files share, or else of the first."),
    state: z
      .enum(["receiving", "unpacking", "importing", "done", "failed"])
      .describe("`failed` means that it stopped before the end. One with files that failed is still `done`."),
    progress: z.number().describe("An estimate, from 0 to 1."),
    files: z.int().describe("Found so far."),
    counts: Counts,
    createdAt: z.iso.datetime(),
    finishedAt: z.iso.datetime().nullable(),
  })
  .meta({ id: "Import" });
export type ImportView = z.infer<typeof ImportView>;

export const ImportedFile = z
  .object({
    position: z.int(),
    path: z.string().describe("Through any archives, as they name it. For a workout with no file, what lists it."),
    result: Result,
    activityId: z.string().nullable(),
    reason: z
      .enum([
        "notAWorkout",
        "unknownFormat",
        "corrupt",
        "tooLarge",
        "wrongClock",
        "unreadable",
        "notStored",
        "damaged",
        "unknownExport",
        "password",
      ])
      .nullable()
      .describe("Why it was skipped or failed, or `damaged` if only a part of it could be read."),
    cause: z.string().nullable().describe("The reason in full, in English."),
  })
  .meta({ id: "ImportedFile" });
export type ImportedFile = z.infer<typeof ImportedFile>;

const COLUMNS = [
  "id",
  "athleteId",
  "name",
  "state",
  "place",
  "unpacked",
  "counts",
  "createdAt",
  "announcedAt",
  "finishedAt",
  "failedAt",
] as const;
export type ImportRow = Pick<Selectable<Tables["imports"]>, (typeof COLUMNS)[number]>;

const QUIET_MS = 2 * SECOND;

export async function importRow(db: Queries, id: string): Promise<ImportRow | undefined> {
  return db.selectFrom("imports").select(COLUMNS).where("id", "=", id).executeTakeFirst();
}

/** What was sent, until it is unpacked or deleted. */
export async function uploadsOf(db: Queries, id: string): Promise<{ uploads: Upload[]; blockBytes: number }> {
  const sent = await db
    .selectFrom("imports")
    .select(["uploads", "blockBytes"])
    .where("id", "=", id)
    .executeTakeFirstOrThrow();
  return { ...sent, uploads: JSON.parse(sent.uploads) };
}

export async function athleteOfImport(db: Queries, id: string): Promise<string | undefined> {
  return (await importRow(db, id))?.athleteId;
}

export async function getImport(db: Queries, id: string): Promise<ImportView> {
  const row = await importRow(db, id);
  if (!row) throw notFound("import");
  return viewOf(row);
}

/** Newest first. */
export function listImports(db: Queries, athleteId: string, page: PageRequest): Promise<Page<ImportView>> {
  const query = db.selectFrom("imports").select(COLUMNS).where("athleteId", "=", athleteId);
  return pageById(query.where("state", "!=", "receiving"), page, viewOf, "desc");
}

export async function listImportedFiles(
  db: Queries,
  importId: string,
  { result, ...page }: PageRequest & { result?: Result | undefined },
): Promise<Page<ImportedFile>> {
  let query = db
    .selectFrom("importFiles")
    .leftJoin("recordings", "recordings.id", "importFiles.recordingId")
    .select(["position", "path", "result", "activityId", "reason", "cause"])
    .where("importId", "=", importId);
  if (result) query = query.where("result", "=", result);
  if (page.cursor !== undefined) query = query.where("position", ">", Math.min(numberInCursor(page.cursor), 2 ** 30));
  const rows = await query
    .orderBy("position")
    .limit(page.limit + 1)
    .$castTo<ImportedFile>()
    .execute();
  return pageOf(rows, page, { cursor: (row) => row.position, item: (row) => row });
}

/**
 * Moves an import on, and ends it once nothing is left to unpack or store. Its start and end are always announced,
 * and what lies between only now and then. The caller holds the athlete's lock.
 */
export async function advanceImport(
  deps: Platform,
  tx: Tx,
  before: ImportRow,
  changes: Updateable<Tables["imports"]>,
): Promise<ImportView> {
  const now = deps.clock.now();
  const after = { ...before, ...changes };
  if (after.state === "importing" && countsOf(after).queued === 0) after.state = "done";
  if (after.state === "done" || after.state === "failed") after.finishedAt ??= now;
  const starts = before.state === "receiving" || before.state === "failed";
  const news = starts || after.finishedAt !== null || now - before.announcedAt >= QUIET_MS;
  const { state, finishedAt, athleteId, id } = after;
  await tx
    .updateTable("imports")
    .set({ ...changes, state, finishedAt, announcedAt: news ? now : before.announcedAt })
    .where("id", "=", id)
    .execute();
  if (state === "done" && before.state !== "done") await confirmImported(tx, after);
  const view = viewOf(after);
  if (news) announce(deps, tx, [{ type: "import.updated", athleteId, data: { importId: id, import: view } }]);
  return view;
}

export function countsOf(row: Pick<ImportRow, "counts">): Counts {
  return { ...NO_FILES, ...JSON.parse(row.counts) };
}

export function filesIn(counts: Counts): number {
  return Object.values(counts).reduce((sum, count) => sum + count);
}

function viewOf(row: ImportRow): ImportView {
  const { id, athleteId, name, state, unpacked } = row;
  const counts = countsOf(row);
  const files = filesIn(counts);
  const progress = Math.floor(unpacked * (1 - counts.queued / (files || 1)) * 1000) / 1000;
  const times = { createdAt: iso(row.createdAt), finishedAt: isoOrNull(row.finishedAt) };
  return { id, athleteId, name, state, progress, files, counts, ...times };
}

const LONGEST_TEXT = 500;
/** Garmin names an export's files after the account's e-mail address. */
const ADDRESS = /[\w.+-]+@[a-z\d-]+(\.(?!(fit|tcx|gpx|gz|zip|json|csv)\b(?!_))[a-z\d-]+)+/gi;

/** Text from an archive, fit to store and to print. The end of a path says most, so that is what stays. */
export function displayable(text: string): string {
  const short = text.length > LONGEST_TEXT ? `…${cutToEnd(text, LONGEST_TEXT)}` : text;
  return short.replace(ADDRESS, "…").replace(/[\p{Cc}\p{Cs}\p{Bidi_Control}]/gu, "\uFFFD");
}
