import { once } from "node:events";
import { type PassThrough, Readable } from "node:stream";
import { stringify } from "csv-stringify/sync";
import { ZipFile } from "yazl";
import { ownerOfProfile } from "../accounts/access.ts";
import { accountDataOf } from "../accounts/account-data.ts";
import { type Athlete, getAthlete } from "../athletes/athletes.ts";
import { dateInZone } from "../athletes/local-time.ts";
import { athleteView } from "../athletes/view.ts";
import { figuresOf, MOST_DAYS } from "../calendar/figures/figures.ts";
import type { DayView } from "../calendar/figures/view.ts";
import type { KnowingDeps } from "../connections/unknown-days.ts";
import { peek } from "../formats/byte-streams.ts";
import { SNIFF_BYTES, sniff } from "../formats/sniff.ts";
import { mailChoicesOf } from "../notify/mail/choices.ts";
import { libraryOfPerson } from "../plans/library/library.ts";
import { programmesOfPerson } from "../plans/programmes/programmes.ts";
import { athletePrefix } from "../platform/blobs/blobs.ts";
import { iso } from "../platform/clock.ts";
import type { Queries } from "../platform/db/database.ts";
import type { Tables } from "../platform/db/schema/tables.ts";
import { type Looker, type Sight, sightOf, speaksFor } from "../recovery/sight.ts";
import { addDays, daysBetween } from "../training/dates.ts";
import type { ActivityView } from "../vocabulary/activity.ts";
import { EXPORTED, NOT_AS_TABLES, rowsOf } from "./holdings.ts";

type Entry = [name: string, content: AsyncIterable<string | Buffer> | string[]];

const CSV_COLUMNS = [
  "id",
  "localDate",
  "startTime",
  "sport",
  "name",
  "elapsedS",
  "activeS",
  "distanceM",
  "ascentM",
  "avgHr",
  "maxHr",
  "avgPowerW",
  "weightedPowerW",
  "load",
  "loadMethod",
  "rpe",
  "deleted",
  "sources",
  "devices",
  "originals",
  "kind",
  "sportInferred",
  "description",
  "feel",
  "movingS",
  "descentM",
  "avgCadence",
  "calories",
];

/** A zip that is made only as fast as it is read. If anything fails it is cut off, and so never looks whole. */
export async function exportAthlete(deps: KnowingDeps, viewer: Looker, athleteId: string): Promise<Readable> {
  const athlete = await getAthlete(deps.db, athleteId);
  // What was kept when recovery was turned off is still the athlete's to take.
  const sight = (await speaksFor(deps.db, viewer, athleteId)) ? "all" : await sightOf(deps.db, viewer, athleteId);
  const zip = new ZipFile();
  const output = zip.outputStream as PassThrough;
  const mtime = new Date(deps.clock.now());
  const closed = new AbortController();
  output.once("close", () => closed.abort());

  async function fill(): Promise<void> {
    for await (const [name, content] of entriesOf(deps, athlete, sight)) {
      const entry = Readable.from(content, { objectMode: false }).on("error", (error) => output.destroy(error));
      zip.addReadStream(entry, name, { mtime });
      await once(entry, "end", { signal: closed.signal });
    }
    // An erasure that began meanwhile has taken rows from under the export.
    await getAthlete(deps.db, athleteId);
    zip.end();
  }

  fill().catch((error: Error) => output.destroy(error));
  return output;
}

async function* entriesOf(deps: KnowingDeps, athlete: Athlete, sight: Sight): AsyncGenerator<Entry> {
  const { db, blobs } = deps;
  const recoverySources = sight === "all" ? JSON.parse(athlete.recoverySources) : undefined;
  const profile = { ...athleteView(athlete), recoverySources, createdAt: iso(athlete.createdAt) };
  yield ["README.txt", [readme(deps.clock.now())]];
  yield ["profile.json", [JSON.stringify({ ...profile, ...(await accountDataOf(db, athlete.id)) }, null, 2)]];
  const personId = (await ownerOfProfile(db, athlete.id)) ?? "";
  if (personId) yield ["mail.json", [JSON.stringify(await mailChoicesOf(db, personId), null, 2)]];
  const library = await libraryOfPerson(db, personId);
  if (library.length > 0) yield ["library.json", [JSON.stringify(library, null, 2)]];
  const programmes = await programmesOfPerson(db, personId);
  if (programmes.length > 0) yield ["programmes.json", [JSON.stringify(programmes, null, 2)]];
  yield ["activities.json", jsonList(activitiesOf(db, athlete.id))];
  yield ["activities.csv", csvOf(activitiesOf(db, athlete.id))];
  yield ["training.json", jsonList(daysOf(deps, athlete))];
  for (const table of Object.keys(EXPORTED) as (keyof Tables)[]) yield* tableEntry(db, athlete.id, table, sight);

  // The archive is listed, rather than the recordings, so that a file which could not be decoded is handed over too.
  const prefix = athletePrefix(athlete.id);
  for await (const key of blobs.list(prefix)) {
    const stored = key.startsWith(`${prefix}incoming/`) ? null : await blobs.stream(key);
    if (!stored) continue;
    try {
      const { head, chunks } = await peek(stored[Symbol.asyncIterator]() as AsyncGenerator<Buffer, void>, SNIFF_BYTES);
      yield [`originals/${key.slice(prefix.length)}.${extensionOf(head)}`, chunks];
    } finally {
      stored.destroy();
    }
  }
}

function tableEntry<Table extends keyof Tables>(db: Queries, athleteId: string, table: Table, sight: Sight): Entry[] {
  const holding = EXPORTED[table];
  return holding ? [[`data/${table}.json`, jsonList(rowsOf(db, athleteId, table, holding, sight))]] : [];
}

function extensionOf(head: Uint8Array): string {
  const kind = sniff(head) ?? (head[0] === "{".charCodeAt(0) ? "json" : "bin");
  return kind === "gzip" ? "gz" : kind;
}

async function* activitiesOf(db: Queries, athleteId: string): AsyncGenerator<ActivityView> {
  for await (const { view } of rowsOf(db, athleteId, "activities", { key: ["startTime", "id"], json: ["view"] })) {
    yield view as ActivityView;
  }
}

/** From the first workout to today. */
async function* daysOf(deps: KnowingDeps, { id, timeZone }: Athlete): AsyncGenerator<DayView> {
  const { first } = await deps.db
    .selectFrom("activities")
    .select(({ fn }) => fn.min<string | null>("localDate").as("first"))
    .where("athleteId", "=", id)
    .executeTakeFirstOrThrow();
  const today = dateInZone(deps.clock.now(), timeZone);
  for (let from = first; from !== null && from <= today; from = addDays(from, MOST_DAYS)) {
    const to = daysBetween(from, today) < MOST_DAYS ? today : addDays(from, MOST_DAYS - 1);
    yield* (await figuresOf(deps, id, { from, to })).items;
  }
}

async function* jsonList(items: AsyncIterable<unknown>): AsyncGenerator<string> {
  let separator = "";
  yield "[";
  for await (const item of items) {
    yield `${separator}\n${JSON.stringify(item)}`;
    separator = ",";
  }
  yield "\n]\n";
}

async function* csvOf(activities: AsyncIterable<ActivityView>): AsyncGenerator<string> {
  const options = { columns: CSV_COLUMNS, escape_formulas: true, quoted_string: true, cast: { boolean: String } };
  // Without the byte order mark, Excel does not read it as UTF-8.
  yield stringify([], { ...options, header: true, bom: true });
  for await (const { recordings, ...activity } of activities) {
    const sources = recordings.map(({ source }) => source).join(" ");
    const devices = recordings.flatMap(({ device }) => device ?? []).join(", ");
    const originals = recordings.flatMap((recording) => recording.originals.map(({ sha256 }) => sha256)).join(" ");
    yield stringify([{ ...activity, sources, devices, originals }], options);
  }
}

function readme(now: number): string {
  return `Everything that Lapwing held about you at ${iso(now)}.

profile.json      Your profile, account, coaches and groups.
activities.json   Your calendar, with the workouts you deleted marked as such.
activities.csv    The same for a spreadsheet. Text that begins like a formula has an apostrophe put before it.
training.json     Each day's load, fitness, fatigue and risk, from your first workout on.
mail.json         Which mail you have asked for, if you have an account.
library.json      The workouts in your library, if you coach and have any.
programmes.json   Your programmes, likewise.
originals/        Your files, exactly as they arrived. The "originals" of an activity are their SHA-256 sums.
data/             All else, a file for each table: thresholds, injuries, plans, comments, edits and the sync's records.

Nights and check-ins are here whole only if you made this export yourself. Anyone else gets what you share with coaches.

Passwords, tokens and keys are not exported. Tables that have no file under data/:

${Object.entries(NOT_AS_TABLES)
  .map(([table, where]) => `${table.padEnd(18)}${where}`)
  .join("\n")}
`;
}
