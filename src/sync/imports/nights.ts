import type { Nights } from "../../formats/exports/reader.ts";
import { chunks } from "../../platform/batch.ts";
import type { Platform } from "../../platform/platform.ts";
import { recordReadings } from "../../recovery/record.ts";

/**
 * Stores an export's nights, a few months to a transaction, and is safe to repeat. They are not among the import's
 * results, which the athlete's coaches can read.
 */
export async function importNights(
  deps: Platform,
  { athleteId, signal }: { athleteId: string; signal: AbortSignal },
  { source, readings }: Nights,
): Promise<void> {
  const newestFirst = readings.toSorted((a, b) => b.date.localeCompare(a.date));
  for (const some of chunks(newestFirst)) {
    signal.throwIfAborted();
    await deps.db.transact((tx) =>
      recordReadings(deps, tx, { athleteId, source, readings: some, mode: "pushed", cause: "import" }),
    );
  }
}
