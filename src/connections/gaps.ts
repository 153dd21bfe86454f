import type { Selectable } from "kysely";
import { believable } from "../jobs/trusted-time.ts";
import type { Queries, Tx } from "../platform/db/database.ts";
import type { Tables } from "../platform/db/schema/tables.ts";
import type { Platform } from "../platform/platform.ts";
import type { Period } from "../providers/time.ts";
import type { Source } from "./connections.ts";

// A gap is a time in which workouts could not reach Lapwing. `unknown-days.ts` turns gaps into days.

export type Gap = Selectable<Tables["syncGaps"]>;

/** These befall a connection that lives on, and its next check catches up. Any other gap is filled by history. */
export const BREAKS: Gap["reason"][] = ["paused", "downtime"];

export async function openGap(
  deps: Platform,
  tx: Tx,
  { athleteId, source }: Source,
  gap: Pick<Gap, "reason" | "beganAt"> & Partial<Pick<Gap, "endedAt" | "lost">>,
): Promise<void> {
  const beganAt = gap.endedAt === undefined ? await believable(tx, gap.beganAt) : gap.beganAt;
  await tx
    .insertInto("syncGaps")
    .values({ id: deps.newId(), athleteId, provider: source, lost: 0, ...gap, beganAt })
    .execute();
}

/** Ends a pause's gap. */
export async function closeGap({ clock }: Platform, tx: Tx, { athleteId, source }: Source): Promise<void> {
  await tx
    .updateTable("syncGaps")
    .set({ endedAt: await believable(tx, clock.now()) })
    .where((eb) => eb.and({ athleteId, provider: source }).and("endedAt", "is", null))
    .execute();
}

/** The provider was still announcing workouts at `heardAt`, so the pause can have lost none before then. */
export async function shortenOpenGap(tx: Tx, { athleteId, source }: Source, heardAt: number): Promise<void> {
  await tx
    .updateTable("syncGaps")
    .set({ beganAt: await believable(tx, heardAt) })
    .where((eb) => eb.and({ athleteId, provider: source }).and("endedAt", "is", null).and("beganAt", "<", heardAt))
    .execute();
}

/** For an athlete who had no connection and now has one. Before their first, nothing at all could arrive. */
export async function endTimeWithoutConnection(deps: Platform, tx: Tx, source: Source): Promise<void> {
  const endedAt = deps.clock.now();
  const ended = await tx
    .updateTable("syncGaps")
    .set({ endedAt, lost: 0 })
    .where((eb) => eb("athleteId", "=", source.athleteId).and("endedAt", "is", null))
    .returning("id")
    .execute();
  if (ended.length === 0) await openGap(deps, tx, source, { reason: "beforeConnection", beganAt: 0, endedAt });
}

/** The days whose workouts an erasure takes do not become rest days. */
export async function openGapOverRecordings(deps: Platform, tx: Tx, source: Source): Promise<void> {
  const { beganAt, endedAt } = await tx
    .selectFrom("recordings")
    .select(({ fn }) => [fn.min<number | null>("startTime").as("beganAt"), fn.max("endTime").as("endedAt")])
    .where((eb) => eb.and({ athleteId: source.athleteId, source: source.source }))
    .executeTakeFirstOrThrow();
  if (beganAt !== null) await openGap(deps, tx, source, { reason: "erased", beganAt, endedAt, lost: 1 });
}

/** With `lost`, no one is left to ask about a source's breaks. Without it, a new consent may allow more than the last. */
export async function markBreaks(tx: Tx, { athleteId, source }: Source, { lost }: Pick<Gap, "lost">): Promise<void> {
  await tx
    .updateTable("syncGaps")
    .set({ lost })
    .where((eb) => eb.and({ athleteId, provider: source }).and("reason", "in", BREAKS))
    .execute();
}

/** From the start of the first break that a check could still fill, to the end of the last. */
export async function gapToFill(db: Queries, { athleteId, source }: Source): Promise<Period | null> {
  const { from, to } = await db
    .selectFrom("syncGaps")
    .select(({ fn }) => [fn.min<number | null>("beganAt").as("from"), fn.max("endedAt").as("to")])
    .where((eb) => eb.and({ athleteId, provider: source, lost: 0 }).and("endedAt", "is not", null))
    .where("reason", "in", BREAKS)
    .executeTakeFirstOrThrow();
  return from === null || to === null ? null : { from, to };
}

interface Answer {
  by: "check" | "history";
  /** The end of the period that the provider was asked for. */
  to: number;
  /** It gave all that it had from then on. Null if there is no such time. */
  wholeFrom: number | null;
}

/**
 * Takes out of the gaps what a provider has now given, and marks what is left as lost. A history also speaks for the
 * times with no connection, and for sources that have gone, since one source often relays another's workouts.
 */
export async function settleGaps(deps: Platform, tx: Tx, source: Source, { by, to, wholeFrom }: Answer): Promise<void> {
  const { athleteId } = source;
  const others = tx
    .selectFrom("connections")
    .select("provider")
    .where("athleteId", "=", athleteId)
    .where("provider", "!=", source.source);
  const gaps = await tx
    .selectFrom("syncGaps")
    .selectAll()
    .where("athleteId", "=", athleteId)
    .where("endedAt", "is not", null)
    .where("beganAt", "<=", to)
    .where((eb) =>
      by === "check"
        ? eb("provider", "=", source.source).and("reason", "in", BREAKS)
        : eb("provider", "not in", others).or("reason", "not in", BREAKS),
    )
    .$narrowType<{ endedAt: number }>()
    .execute();

  for (const gap of gaps) {
    const lost = gap.endedAt <= to && (by === "check" || !BREAKS.includes(gap.reason)) ? 1 : gap.lost;
    if (wholeFrom === null || gap.endedAt < wholeFrom) {
      if (lost !== gap.lost) await tx.updateTable("syncGaps").set({ lost }).where("id", "=", gap.id).execute();
      continue;
    }
    await tx.deleteFrom("syncGaps").where("id", "=", gap.id).execute();
    const before = { ...gap, endedAt: wholeFrom, lost: BREAKS.includes(gap.reason) ? lost : 1 } as const;
    const left = [before, { ...gap, id: deps.newId(), beganAt: to }].filter((part) => part.beganAt < part.endedAt);
    if (left.length > 0) await tx.insertInto("syncGaps").values(left).execute();
  }
}
