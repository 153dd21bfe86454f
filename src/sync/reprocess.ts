import { isDeepStrictEqual } from "node:util";
import { lockAthlete } from "../athletes/athletes.ts";
import { type DigestedWorkout, legsOf, type Recording } from "../calendar/recording.ts";
import { regroup } from "../calendar/regroup.ts";
import { recordingsWhere } from "../calendar/stored-recordings.ts";
import { READING_VERSION, readingVersionOf } from "../calendar/versions.ts";
import { UnreadableFile } from "../formats/errors.ts";
import { chunks } from "../platform/batch.ts";
import type { Platform } from "../platform/platform.ts";
import { decodeArchived } from "./decoding/decode.ts";

/** Few enough that today's workout never waits long for the athlete's lock. */
export const AT_ONCE = 20;

export interface Reprocessed {
  recording: Recording;
  /** Why its original could not be read again. It then keeps what was read before. */
  fault: string | null;
}

type Reading = Reprocessed & { workout: DigestedWorkout | null };

interface Batch {
  athleteId: string;
  ids: string[];
  /** Otherwise a file is opened only if an earlier version read it. */
  readAll?: boolean;
  signal?: AbortSignal;
}

/**
 * Reads some recordings' originals again, and works out their activities. Recordings and overrides keep their ids,
 * and so activities do. It is safe beside running workers, and to stop at any point.
 */
export async function reprocess(deps: Platform, { athleteId, ids, readAll, signal }: Batch): Promise<Reprocessed[]> {
  const readings = new Map<string, Reading>();
  for (const recording of await recordingsWhere(deps.db, (eb) => eb("id", "in", ids))) {
    if (!readAll && readingVersionOf(recording.parts) >= READING_VERSION) continue;
    readings.set(recording.id, await readAgain(deps, recording, signal));
  }
  await deps.db.transact(async (tx) => {
    const athlete = await lockAthlete(tx, athleteId);
    const current = await recordingsWhere(tx, (eb) => eb("id", "in", ids));
    const saved = current.map((recording) => withReading(recording, readings.get(recording.id)));
    await regroup(deps, tx, athlete, { cause: "recompute", saved });
  });
  return [...readings.values()];
}

/** All of an athlete's, newest first, whichever version read them. */
export async function* reprocessAthlete(deps: Platform, athleteId: string): AsyncGenerator<Reprocessed> {
  const query = deps.db.selectFrom("recordings").select("id").where("athleteId", "=", athleteId);
  for (const rows of chunks(await query.orderBy("endTime", "desc").execute(), AT_ONCE)) {
    yield* await reprocess(deps, { athleteId, ids: rows.map(({ id }) => id), readAll: true });
  }
}

async function readAgain(deps: Platform, recording: Recording, signal: AbortSignal | undefined): Promise<Reading> {
  const { file } = recording.parts;
  // An app's bare summary has an original, but nothing in it to decode.
  const originals = file?.workout ? file.originals : [];
  if (originals.length === 0) return { recording, workout: null, fault: null };
  try {
    const workout = await decodeArchived(deps, "digest", { source: recording.source, originals, signal });
    return {
      recording,
      workout,
      fault: workout ? null : "The original is missing from the archive, or damaged there.",
    };
  } catch (error) {
    if (!(error instanceof UnreadableFile)) throw error;
    return { recording, workout: null, fault: error.message };
  }
}

function withReading(recording: Recording, reading: Reading | undefined): Recording {
  const { file } = recording.parts;
  // A sync may have brought a newer file since this one was read.
  if (!file || !reading || !isDeepStrictEqual(file.originals, reading.recording.parts.file?.originals))
    return recording;
  const workout = reading.workout ?? file.workout;
  const parts = { ...recording.parts, file: { ...file, workout, readBy: READING_VERSION } };
  return { ...recording, parts, legs: legsOf(parts) };
}

export async function athletesWithRecordings({ db }: Platform): Promise<string[]> {
  const rows = await db
    .selectFrom("athletes")
    .select("id")
    .where("erasingSince", "is", null)
    .where("id", "in", db.selectFrom("recordings").select("athleteId"))
    .orderBy("id")
    .execute();
  return rows.map(({ id }) => id);
}
