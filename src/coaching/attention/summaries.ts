import { hash } from "node:crypto";
import { type Athlete, athletesById } from "../../athletes/athletes.ts";
import type { ConnectionDeps } from "../../connections/deps.ts";
import { type KnownDays, todayAt } from "../../connections/known-days.ts";
import { takeTurn } from "../../formats/breathe.ts";
import { chunks } from "../../platform/batch.ts";
import { DAY } from "../../platform/clock.ts";
import type { Queries } from "../../platform/db/database.ts";
import { type Looker, seenBy } from "../../recovery/sight.ts";
import { type Situation, situationsOf } from "./circumstances.ts";
import { type Overview, overviewsOf } from "./overview.ts";

// What a list says of one athlete is kept in memory, and given again only while all that it follows from is the same.
// Nothing tells it of a change, so no writer and no other process can fail to.

/**
 * Gives the summary of any of these overviews. It has no clock, and may read only the tables whose triggers change an
 * athlete's `revision`.
 */
type Summarise<Summary> = (db: Queries, overviews: Overview[]) => Promise<(overview: Overview) => Summary>;

interface Slot<Summary> {
  athleteId: string;
  withRecovery: boolean;
  readAt: number;
  kept?: Pick<KnownDays, "today" | "lastActivity"> & { stamp: string; summary: Summary };
}

/** One list's summaries. An athlete has two if only some of their readers see their recovery. */
export interface Shelf<Summary> {
  summarise: Summarise<Summary>;
  slots: Map<string, Slot<Summary>>;
}

/** Each is the work of one turn of the event loop, about 5 to 10 ms. */
const CHECKED_AT_ONCE = 100;
const WORKED_OUT_AT_ONCE = 20;

/** Enough for a coach who looks once a week. */
const KEPT_UNREAD_MS = 8 * DAY;

export function emptyShelf<Summary>(summarise: Summarise<Summary>): Shelf<Summary> {
  return { summarise, slots: new Map() };
}

type Summarised<Summary> = Pick<Situation, "connections"> & { summary: Summary };

/** In the order of `athletes`, whose rows must have been read for this call, since they hold the revisions. */
export async function summariesOf<Summary>(
  deps: ConnectionDeps,
  shelf: Shelf<Summary>,
  viewer: Looker,
  athletes: Athlete[],
): Promise<Summarised<Summary>[]> {
  const readAt = deps.clock.now();
  const wanted: Wanted<Summary>[] = [];
  for (const some of chunks(athletes, CHECKED_AT_ONCE)) {
    await takeTurn();
    const seen = new Set((await seenBy(deps.db, viewer, some)).map(({ id }) => id));
    for (const situation of await situationsOf(deps, some, ({ id }) => seen.has(id))) {
      const { grounds, withRecovery } = situation.circumstances;
      const key = keyOf(grounds.athlete.id, withRecovery);
      const slot = shelf.slots.get(key) ?? { athleteId: grounds.athlete.id, withRecovery, readAt };
      slot.readAt = readAt;
      shelf.slots.set(key, slot);
      wanted.push(stamped(situation, slot));
    }
  }
  await bringUpToDate(deps, shelf, wanted);
  return wanted.flatMap(({ summary, connections }) => (summary === undefined ? [] : { summary, connections }));
}

/**
 * Works out ahead of their readers the summaries that are out of date, as all are after midnight. It forgets those
 * that no one reads, those of athletes who have been erased, and recovery that has been turned off.
 */
export async function tendShelf<Summary>(
  deps: ConnectionDeps,
  shelf: Shelf<Summary>,
  stopping?: AbortSignal,
): Promise<void> {
  const isInUse = ({ readAt }: Slot<Summary>): boolean => Math.abs(deps.clock.now() - readAt) < KEPT_UNREAD_MS;
  for (const withRecovery of [false, true]) {
    const slots = [...shelf.slots.values()].filter((slot) => slot.withRecovery === withRecovery);
    for (const some of chunks(slots, CHECKED_AT_ONCE)) {
      await takeTurn();
      if (stopping?.aborted) return;
      const ids = some.filter(isInUse).map(({ athleteId }) => athleteId);
      const present = ids.length > 0 ? await athletesById(deps.db, ids) : [];
      const athletes = present.filter(({ recovery }) => !withRecovery || recovery !== "off");
      const situations = athletes.length > 0 ? await situationsOf(deps, athletes, () => withRecovery) : [];
      const byId = new Map(situations.map((one) => [one.circumstances.grounds.athlete.id, one]));

      const wanted: Wanted<Summary>[] = [];
      for (const slot of some) {
        const situation = byId.get(slot.athleteId);
        if (situation) wanted.push(stamped(situation, slot));
        else shelf.slots.delete(keyOf(slot.athleteId, withRecovery));
      }
      await bringUpToDate(deps, shelf, wanted);
    }
  }
}

function keyOf(athleteId: string, withRecovery: boolean): string {
  return withRecovery ? `${athleteId} with recovery` : athleteId;
}

/** It gets a summary of its own, since another request may fill the slot meanwhile from older circumstances. */
type Wanted<Summary> = Situation & { slot: Slot<Summary>; stamp: string; summary?: Summary };

/**
 * The revision in the stamp was read before the calendar is, and never comes back. So a summary that caught part of a
 * later change has a stamp that no later read can match.
 */
function stamped<Summary>({ circumstances, connections }: Situation, slot: Slot<Summary>): Wanted<Summary> {
  return { circumstances, connections, slot, stamp: hash("sha256", JSON.stringify(circumstances), "base64") };
}

async function bringUpToDate<Summary>(
  { db, clock }: ConnectionDeps,
  { summarise }: Shelf<Summary>,
  everyone: Wanted<Summary>[],
): Promise<void> {
  const todayOf = todayAt(clock.now());
  const stale: Wanted<Summary>[] = [];
  for (const one of everyone) {
    const { kept } = one.slot;
    const { athlete } = one.circumstances.grounds;
    if (kept?.stamp === one.stamp && kept.today === todayOf(athlete, kept.lastActivity)) one.summary = kept.summary;
    else stale.push(one);
  }

  for (const some of chunks(stale, WORKED_OUT_AT_ONCE)) {
    await takeTurn();
    const circumstances = some.map((one) => one.circumstances);
    const overviews = await overviewsOf(db, circumstances, todayOf);
    const summaryOf = await summarise(db, overviews);
    for (const [place, one] of some.entries()) {
      const overview = overviews[place];
      if (!overview) throw new Error("An athlete was given no overview.");
      const { today, lastActivity } = overview.history;
      one.summary = summaryOf(overview);
      one.slot.kept = { stamp: one.stamp, today, lastActivity, summary: one.summary };
    }
  }
}
