import { lockAthlete } from "../athletes/athletes.ts";
import { announce } from "../events/outbox.ts";
import { chunks } from "../platform/batch.ts";
import type { Tx } from "../platform/db/database.ts";
import type { Tables } from "../platform/db/schema/tables.ts";
import type { Platform } from "../platform/platform.ts";
import { type DateRange, daysBetween } from "../training/dates.ts";

// Days that are known on someone's word or by an import, whatever a connection missed.

/** Two files from months apart say nothing of the days between them. */
const LONGEST_REST_DAYS = 14;

/** "I did not train": the calendar has all that the athlete did on these days. Safe to repeat. */
export function confirmRest(deps: Platform, athleteId: string, days: DateRange): Promise<void> {
  return deps.db.transact(async (tx) => {
    await lockAthlete(tx, athleteId);
    await confirm(tx, { athleteId, basis: "person" }, [days], deps.clock.now());
    announce(deps, tx, [{ type: "training.updated", athleteId, data: { origin: "edit", from: days.from } }]);
  });
}

/** Takes back each such word that lies within these days. */
export function withdrawRest(deps: Platform, athleteId: string, { from, to }: DateRange): Promise<void> {
  return deps.db.transact(async (tx) => {
    await lockAthlete(tx, athleteId);
    await tx
      .deleteFrom("confirmedDays")
      .where((eb) => eb.and({ athleteId, basis: "person" }).and("firstDate", ">=", from).and("lastDate", "<=", to))
      .execute();
    announce(deps, tx, [{ type: "training.updated", athleteId, data: { origin: "edit", from } }]);
  });
}

/**
 * An import that has finished covers the days of its workouts, new or not, and the rests between them. It
 * vouches for them as they stood when it was sent, which may be long before it was read.
 */
export async function confirmImported(
  tx: Tx,
  { id: importId, athleteId, createdAt }: Pick<Tables["imports"], "id" | "athleteId" | "createdAt">,
): Promise<void> {
  const dates = await tx
    .selectFrom("importFiles")
    .innerJoin("recordings", "recordings.id", "importFiles.recordingId")
    .innerJoin("activities", "activities.id", "recordings.activityId")
    .select("localDate")
    .distinct()
    .where("importId", "=", importId)
    .orderBy("localDate")
    .execute();
  const stretches: DateRange[] = [];
  for (const { localDate } of dates) {
    const last = stretches.at(-1);
    if (last && daysBetween(last.to, localDate) <= LONGEST_REST_DAYS + 1) last.to = localDate;
    else stretches.push({ from: localDate, to: localDate });
  }
  await confirm(tx, { athleteId, basis: "import" }, stretches, createdAt);
}

async function confirm(
  tx: Tx,
  whose: Pick<Tables["confirmedDays"], "athleteId" | "basis">,
  stretches: DateRange[],
  confirmedAt: number,
): Promise<void> {
  for (const some of chunks(stretches)) {
    await tx
      .insertInto("confirmedDays")
      .values(some.map(({ from, to }) => ({ ...whose, firstDate: from, lastDate: to, confirmedAt })))
      .onConflict((row) => row.columns(["athleteId", "basis", "firstDate", "lastDate"]).doUpdateSet({ confirmedAt }))
      .execute();
  }
}
