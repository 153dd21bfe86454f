import { z } from "zod";
import { getAthlete, lockAthlete } from "../athletes/athletes.ts";
import { announce } from "../events/outbox.ts";
import type { Queries } from "../platform/db/database.ts";
import type { Platform } from "../platform/platform.ts";
import { type Measure, QUANTITIES, QUANTITY_OF, type Quantity } from "../vocabulary/recovery.ts";
import { relisting } from "./announce.ts";
import { bySource, type ChosenSources, SourceName } from "./choice.ts";
import { type Looker, requireSelf, requireSight, shows, speaksFor } from "./sight.ts";

const Choice = z.object({
  chosen: z.string().nullable().describe("Null leaves it to the usual order."),
  available: z
    .array(z.object({ source: z.string(), days: z.int(), lastDate: z.iso.date() }))
    .describe("The sources that have readings, in the order in which they count."),
});

export const RecoverySources = z
  .object({
    sleep: Choice,
    hrv: Choice,
    restingHr: Choice,
    weight: Choice,
    checkIns: z.int().describe("How many are stored."),
  })
  .meta({ id: "RecoverySources" });
type RecoverySources = z.infer<typeof RecoverySources>;

export const SourcesChange = z.partialRecord(z.enum(QUANTITIES), SourceName.nullable());

/** The athlete is told with recovery off too, and so can see that there is something to erase. */
export async function sourcesOf(db: Queries, viewer: Looker, athleteId: string): Promise<RecoverySources> {
  const sight = (await speaksFor(db, viewer, athleteId)) ? "all" : await requireSight(db, viewer, athleteId);
  const chosen: ChosenSources = JSON.parse((await getAthlete(db, athleteId)).recoverySources);

  async function choiceOf(quantity: Quantity): Promise<z.infer<typeof Choice>> {
    if (!shows(sight, quantity)) return { chosen: null, available: [] };
    const measures = (Object.keys(QUANTITY_OF) as Measure[]).filter((measure) => QUANTITY_OF[measure] === quantity);
    const available = await db
      .selectFrom("readings")
      .select(({ fn }) => ["source", fn.count<number>("date").distinct().as("days"), fn.max("date").as("lastDate")])
      .where("athleteId", "=", athleteId)
      .where("measure", "in", measures)
      .groupBy("source")
      .execute();
    return { chosen: chosen[quantity] ?? null, available: available.sort(bySource(chosen[quantity])) };
  }

  const [sleep, hrv, restingHr, weight] = await Promise.all([
    choiceOf("sleep"),
    choiceOf("hrv"),
    choiceOf("restingHr"),
    choiceOf("weight"),
  ]);
  const { checkIns } = await db
    .selectFrom("checkIns")
    .select(({ fn }) => fn.countAll<number>().as("checkIns"))
    .where("athleteId", "=", athleteId)
    .executeTakeFirstOrThrow();
  return { sleep, hrv, restingHr, weight, checkIns };
}

/** A source may be chosen before it has sent anything. */
export function chooseSources(
  deps: Platform,
  viewer: Looker,
  athleteId: string,
  change: z.infer<typeof SourcesChange>,
): Promise<RecoverySources> {
  return deps.db.transact(async (tx) => {
    const before: ChosenSources = JSON.parse((await lockAthlete(tx, athleteId)).recoverySources);
    await requireSelf(tx, viewer, athleteId);
    const after = { ...before, ...change };
    const changed = QUANTITIES.filter((quantity) => (after[quantity] ?? null) !== (before[quantity] ?? null));
    if (changed.length > 0) {
      const recoverySources = JSON.stringify(after, (_, value) => value ?? undefined);
      await relisting(tx, athleteId, () =>
        tx.updateTable("athletes").set({ recoverySources }).where("id", "=", athleteId).execute(),
      );
      const data = { origin: "edit", erased: false, weightOnly: changed.every((quantity) => quantity === "weight") };
      announce(deps, tx, [{ type: "recovery.updated", athleteId, data }]);
    }
    return sourcesOf(tx, viewer, athleteId);
  });
}
