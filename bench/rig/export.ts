import { promisify } from "node:util";
import { gzip } from "node:zlib";
import { stravaCsv } from "../../src/formats/exports/testing/exports.ts";
import { zipFile } from "../../src/formats/testing/zip-file.ts";
import { chunks } from "../../src/platform/batch.ts";
import { DAY, iso } from "../../src/platform/clock.ts";
import { richRun } from "./files.ts";
import { scaled } from "./scale.ts";
import { gpxOf, tcxOf } from "./xml-files.ts";

const WORKOUTS = scaled(2500);
const A_YEAR = 250;
const NEWEST = Date.parse("2026-01-01T08:00:00Z");
const FORMATS = [
  { ending: "fit", write: richRun },
  { ending: "gpx", write: gpxOf },
  { ending: "tcx", write: tcxOf },
];

/** A made-up account's export, as Strava lays it out. */
export interface AccountExport {
  zip: Buffer;
  /** Gzipped, as in the zip. */
  files: Buffer[];
  /** The first date of its newest three months, and how many workouts they have. */
  recent: { from: string; workouts: number };
}

let made: Promise<AccountExport> | undefined;

/** Oldest first, with the three formats in turn. */
export function tenYearExport(): Promise<AccountExport> {
  made ??= makeExport();
  return made;
}

async function makeExport(): Promise<AccountExport> {
  const rows = Array.from({ length: WORKOUTS }, (_, index) => {
    const start = NEWEST - Math.round(((WORKOUTS - 1 - index) * 365) / A_YEAR) * DAY;
    const { ending, write } = FORMATS[index % FORMATS.length] as (typeof FORMATS)[number];
    const id = 1_000_000 + index;
    const date = iso(start).slice(0, 19).replace("T", " ");
    return { id, date, name: "Made up", file: `activities/${id}.${ending}.gz`, content: () => write(start, index) };
  });
  const files: Record<string, Buffer> = {};
  for (const some of chunks(rows, 12)) {
    const packed = await Promise.all(some.map(async (row) => [row.file, await promisify(gzip)(row.content())]));
    Object.assign(files, Object.fromEntries(packed));
  }
  const from = iso(NEWEST - 91 * DAY).slice(0, 10);
  return {
    zip: await zipFile({ ...files, "activities.csv": stravaCsv(rows) }),
    files: Object.values(files),
    recent: { from, workouts: rows.filter(({ date }) => date >= from).length },
  };
}
