import { z } from "zod";
import { SECOND } from "../platform/clock.ts";
import type { Platform } from "../platform/platform.ts";
import { LANES } from "../platform/queue/lanes.ts";

export const LaneStatus = z
  .object({
    lane: z.enum(LANES),
    queued: z.int().describe("Running jobs included."),
    oldestQueuedS: z.number().nullable(),
    parked: z.int(),
    dead: z.int(),
  })
  .meta({ id: "LaneStatus" });
export type LaneStatus = z.infer<typeof LaneStatus>;

export async function laneStatuses({ db, clock }: Platform): Promise<LaneStatus[]> {
  const rows = await db
    .selectFrom("jobs")
    .select(({ fn }) => ["lane", "state", fn.countAll<number>().as("jobs"), fn.min("queuedAt").as("since")])
    .groupBy(["lane", "state"])
    .execute();
  return LANES.map((lane) => {
    const [queued, parked, dead] = ["queued", "parked", "dead"].map((state) =>
      rows.find((row) => row.lane === lane && row.state === state),
    );
    const oldestQueuedS = queued ? Math.max(0, clock.now() - queued.since) / SECOND : null;
    return { lane, queued: queued?.jobs ?? 0, oldestQueuedS, parked: parked?.jobs ?? 0, dead: dead?.jobs ?? 0 };
  });
}
