import { z } from "zod";
import type { Queries } from "../platform/db/database.ts";
import { factsOf } from "../providers/list.ts";
import { connectionsHeldBy, labelOf } from "./connections.ts";

export const FormerSource = z
  .object({
    provider: z.string(),
    providerLabel: z.string(),
    workouts: z.int().describe("How many it supplied, deleted ones included."),
  })
  .meta({ id: "FormerSource" });
export type FormerSource = z.infer<typeof FormerSource>;

/** The providers whose connection has gone and whose workouts are still stored. */
export async function formerSourcesOf(db: Queries, athleteId: string): Promise<FormerSource[]> {
  const held = await connectionsHeldBy(db, athleteId);
  const sources = await db
    .selectFrom("recordings")
    .select((eb) => ["source", eb.fn.countAll<number>().as("workouts")])
    .where("athleteId", "=", athleteId)
    .groupBy("source")
    .orderBy("source")
    .execute();
  return sources
    .filter(({ source }) => factsOf(source) && !held.some(({ provider }) => provider === source))
    .map(({ source, workouts }) => ({ provider: source, providerLabel: labelOf(source), workouts: Number(workouts) }));
}
