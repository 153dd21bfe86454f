import { isDeepStrictEqual } from "node:util";
import { lockAthlete } from "../athletes/athletes.ts";
import { type DigestedWorkout, legsOf, type Recording } from "../calendar/recording.ts";
import { regroup } from "../calendar/regroup.ts";
import { recordingsWhere } from "../calendar/stored-recordings.ts";
import { UnreadableFile } from "../formats/errors.ts";
import type { Platform } from "../platform/platform.ts";
import { intactFromArchive } from "./pipeline/archive.ts";
import { digest } from "./pipeline/digest.ts";

/** Few enough that today's workout never waits long for the athlete's lock. */
const AT_ONCE = 20;

export interface Reprocessed {
  recording: Recording;
  /** Why its original could not be read again. It then keeps what was read before. */
  fault: string | null;
}

type Reading = Reprocessed & { workout: DigestedWorkout | null };

/**
 * Reads an athlete's originals again, and works out every activity from them. Recordings and overrides keep their
 * ids, and so activities do. It is safe beside running workers, and to stop at any point.
 */
export async function* reprocessAthlete(deps: Platform, athleteId: string): AsyncGenerator<Reprocessed> {
  const rows = await deps.db
    .selectFrom("recordings")
    .select("id")
    .where("athleteId", "=", athleteId)
    .orderBy("endTime", "desc")
    .execute();

  for (let start = 0; start < rows.length; start += AT_ONCE) {
    const ids = rows.slice(start, start + AT_ONCE).map(({ id }) => id);
    const readings = new Map<string, Reading>();
    for (const recording of await recordingsWhere(deps.db, (eb) => eb("id", "in", ids))) {
      readings.set(recording.id, await readAgain(deps, recording));
    }
    await deps.db.transact(async (tx) => {
      const athlete = await lockAthlete(tx, athleteId);
      const current = await recordingsWhere(tx, (eb) => eb("id", "in", ids));
      const saved = current.map((recording) => withReading(recording, readings.get(recording.id)));
      await regroup(deps, tx, athlete, { cause: "recompute", saved });
    });
    yield* readings.values();
  }
}

async function readAgain(deps: Platform, recording: Recording): Promise<Reading> {
  const originals = recording.parts.file?.originals ?? [];
  if (originals.length === 0) return { recording, workout: null, fault: null };
  try {
    const files = await intactFromArchive(deps, originals);
    const fault = files ? null : "The original is missing from the archive, or damaged there.";
    return { recording, workout: files && (await digest(recording.source, files)), fault };
  } catch (error) {
    if (!(error instanceof UnreadableFile)) throw error;
    return { recording, workout: null, fault: error.message };
  }
}

function withReading(recording: Recording, reading: Reading | undefined): Recording {
  const { file } = recording.parts;
  // A sync may have brought a newer file since this one was read.
  if (!file || !reading?.workout || !isDeepStrictEqual(file.originals, reading.recording.parts.file?.originals)) {
    return recording;
  }
  const parts = { ...recording.parts, file: { ...file, workout: reading.workout } };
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
