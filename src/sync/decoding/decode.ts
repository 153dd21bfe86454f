import type { Original } from "../../calendar/recording.ts";
import { copied } from "../../formats/byte-streams.ts";
import { UnreadableFile } from "../../formats/errors.ts";
import { filesOf, type RawWorkout } from "../../formats/exports/convert.ts";
import { SNIFF_BYTES, sniff } from "../../formats/sniff.ts";
import type { Platform } from "../../platform/platform.ts";
import { ranOutOfMemory, THREAD_HEAP_MB } from "../../platform/threads.ts";
import { factsOf } from "../../providers/list.ts";
import { type ArchivedFile, intactFromArchive } from "../archive.ts";
import type * as tasks from "./tasks.ts";

type Task = keyof typeof tasks;
type InputOf<Name extends Task> = Parameters<(typeof tasks)[Name]>[0];
type OnFiles = { [Name in Task]: InputOf<Name> extends tasks.Files ? Name : never }[Task];
type ValueOf<Name extends Task> = Extract<Awaited<ReturnType<(typeof tasks)[Name]>>, { value: unknown }>["value"];

/** Files from this size, and packed ones, which may unpack to any size, are decoded one at a time. */
const LARGE_BYTES = 4 * 2 ** 20;

/** A recent watch writes this much in three hours. */
const SMALL_BYTES = 2 ** 20;

let lastLarge: Promise<unknown> = Promise.resolve();

/** So the memory of only one large file is in use, and a thread is left for the small ones. */
function inTurn<Result>(work: () => Promise<Result>, signal: AbortSignal | undefined): Promise<Result> {
  const result = lastLarge.then(() => {
    signal?.throwIfAborted();
    return work();
  });
  lastLarge = result.catch(() => {});
  return result;
}

function sizeOf(originals: Original[]): number {
  return originals.reduce((sum, { bytes }) => sum + bytes, 0);
}

function isLarge(originals: Original[]): boolean {
  return sizeOf(originals) >= LARGE_BYTES;
}

export function isSmall(files: ArchivedFile[]): boolean {
  return sizeOf(files.map(({ original }) => original)) < SMALL_BYTES && !files.some(isPacked);
}

function isPacked({ content }: ArchivedFile): boolean {
  const kind = sniff(content.subarray(0, SNIFF_BYTES));
  return kind === "gzip" || kind === "zip";
}

export interface Request {
  source: string;
  signal?: AbortSignal | undefined;
}

/** Runs a task of `tasks.ts` on files that are in memory. Throws `UnreadableFile`. */
export function decode<Name extends OnFiles>(
  deps: Platform,
  task: Name,
  { files, ...request }: Request & { files: ArchivedFile[] },
): Promise<ValueOf<Name>> {
  const run = (): Promise<ValueOf<Name>> => onThread(deps, task, files, request);
  return isLarge(files.map(({ original }) => original)) || files.some(isPacked) ? inTurn(run, request.signal) : run();
}

/** The same for files in the archive, a large one being read only when its turn comes. Null if one is not intact. */
export async function decodeArchived<Name extends OnFiles>(
  deps: Platform,
  task: Name,
  { originals, ...request }: Request & { originals: Original[] },
): Promise<ValueOf<Name> | null> {
  if (!isLarge(originals)) {
    const files = await intactFromArchive(deps, originals);
    return files && decode(deps, task, { ...request, files });
  }
  return inTurn(async () => {
    const files = await intactFromArchive(deps, originals);
    return files && onThread(deps, task, files, { ...request, transfer: files.flatMap(ownBuffer) });
  }, request.signal);
}

/** A small `Buffer` is a slice of a pool that others use too. */
export function ownBuffer({ content: { buffer, byteLength } }: ArchivedFile): ArrayBuffer[] {
  return buffer instanceof ArrayBuffer && buffer.byteLength === byteLength ? [buffer] : [];
}

type Pool = Pick<Platform, "threads">;

/** So that the first workout does not wait for a thread to start. If none can, that workout's job will say why. */
export function startDecoding(pool: Pool): void {
  pool.threads.run("digestAll", [], {}).catch(() => {});
}

/** For a file that an import has found and not yet archived, so the caller keeps its bytes. */
export function digestFound(pool: Pool, bytes: Uint8Array, signal?: AbortSignal): Promise<ValueOf<"digestEach">> {
  // Sending a copy would make two more on the way.
  const run = async (): Promise<ValueOf<"digestEach">> => {
    const copy = await copied([bytes], bytes.length);
    return runTask(pool, "digestEach", copy, { signal, transfer: [copy.buffer], bulk: true });
  };
  return bytes.length >= LARGE_BYTES ? inTurn(run, signal) : run();
}

/** For a workout in its export's own form, whose files are used up. */
export function convertFound(pool: Pool, raw: RawWorkout, signal: AbortSignal): Promise<ValueOf<"convert">> {
  const files = filesOf(raw);
  const transfer = files.map(({ buffer }) => buffer as ArrayBuffer);
  const run = (): Promise<ValueOf<"convert">> => runTask(pool, "convert", raw, { signal, transfer, bulk: true });
  return files.reduce((sum, { length }) => sum + length, 0) >= LARGE_BYTES ? inTurn(run, signal) : run();
}

type Options = Parameters<Platform["threads"]["run"]>[2];

function onThread<Name extends Task>(
  deps: Platform,
  task: Name,
  files: ArchivedFile[],
  { source, ...options }: Request & Options,
): Promise<ValueOf<Name>> {
  return runTask(deps, task, inputOf(files, source), options);
}

export function inputOf(files: ArchivedFile[], source: string): tasks.Files {
  return { files, ownFormatOf: factsOf(source)?.decode ? source : null };
}

export function resultOf<Value>(reading: tasks.Reading<Value>): Value {
  if ("value" in reading) return reading.value;
  throw new UnreadableFile(reading.reason, reading.message);
}

async function runTask<Name extends Task>(
  { threads }: Pool,
  task: Name,
  input: unknown,
  options: Options,
): Promise<ValueOf<Name>> {
  try {
    // The thread has called the function of this name.
    return resultOf((await threads.run(task, input, options)) as tasks.Reading<ValueOf<Name>>);
  } catch (error) {
    if (!ranOutOfMemory(error)) throw error;
    throw new UnreadableFile("too-large", `Reading the file takes more than ${THREAD_HEAP_MB} MB of memory.`);
  }
}
