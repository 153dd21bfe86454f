import { z } from "zod";
import { latestRuns } from "../../jobs/runs.ts";
import type { Queries } from "../../platform/db/database.ts";

const SAMPLE = 1000;
/** Each is the time from the step before. `claimed` is the wait in the queue, and `total` is webhook to commit. */
const STOPS = ["claimed", "fetched", "archived", "decoded", "committed", "total"] as const;

export const StopLatency = z
  .object({ stop: z.enum(STOPS), samples: z.int(), medianMs: z.number().nullable(), p99Ms: z.number().nullable() })
  .meta({ id: "StopLatency" });
export type StopLatency = z.infer<typeof StopLatency>;

/** Over the last thousand workouts stored from the live lane, retries and waits included. */
export async function stopLatencies(db: Queries): Promise<StopLatency[]> {
  const runs = await latestRuns(db, { lane: "live", note: "stored" }, SAMPLE);
  const timings = runs.flatMap(({ createdAt, steps }) => {
    const each = steps.map(({ name, at }, index) => ({ name, ms: at - (steps[index - 1]?.at ?? createdAt) }));
    return [...each, { name: "total", ms: (steps.at(-1)?.at ?? createdAt) - createdAt }];
  });

  return STOPS.map((stop) => {
    const sorted = timings.flatMap(({ name, ms }) => (name === stop ? ms : [])).sort((a, b) => a - b);
    const at = (share: number): number | null => sorted[Math.ceil(share * sorted.length) - 1] ?? null;
    return { stop, samples: sorted.length, medianMs: at(0.5), p99Ms: at(0.99) };
  });
}
