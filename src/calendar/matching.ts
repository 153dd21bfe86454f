import { sharedMs } from "../formats/legs/spans.ts";
import { MINUTE, SECOND } from "../platform/clock.ts";
import { BY_HAND, bySourceAndItem, deletedAt, type Leg, namesSport, type Recording } from "./recording.ts";

/** How far apart two clocks may put the same start. */
export const SAME_START_MS = MINUTE;
const PINNED = Number.MAX_SAFE_INTEGER;

/**
 * Splits recordings into activities. The result depends on the recordings alone, not on their order: matches are
 * taken strongest first, and one that would join what a person has pinned apart is passed over.
 */
export function groupRecordings(unordered: Recording[]): Recording[][] {
  const recordings = unordered.toSorted(bySourceAndItem);
  const groupOf = new Map(recordings.map((recording) => [recording, [recording]]));
  const pinOf = (group: Recording[]): string | null => group.find(({ pin }) => pin !== null)?.pin ?? null;

  const links = recordings
    .flatMap((a, index) => recordings.slice(index + 1).map((b) => ({ a, b, strength: linkBetween(a, b) })))
    .filter(({ strength }) => strength > 0)
    .map((link) => ({ ...link, byHand: link.strength < PINNED && [link.a.source, link.b.source].includes(BY_HAND) }))
    .sort((one, other) => Number(one.byHand) - Number(other.byHand) || other.strength - one.strength);
  for (const { a, b, byHand } of links) {
    const [ours = [], theirs = []] = [groupOf.get(a), groupOf.get(b)];
    const [ourPin, theirPin] = [pinOf(ours), pinOf(theirs)];
    if (ours === theirs || (ourPin !== null && theirPin !== null && ourPin !== theirPin)) continue;
    // People delete a bad file to type the workout in, and the other way round. Neither may hide the other.
    if (byHand && deletedAt(ours) !== deletedAt(theirs)) continue;
    ours.push(...theirs);
    for (const recording of theirs) groupOf.set(recording, ours);
  }
  return [...new Set(groupOf.values())];
}

/** Above 0 if the two are one workout, and higher the surer that is. */
export function linkBetween(a: Recording, b: Recording): number {
  if (a.pin !== null && a.pin === b.pin) return PINNED;
  let strongest = 0;
  for (const ours of a.legs) {
    for (const theirs of b.legs) {
      if (compatible(ours, theirs)) strongest = Math.max(strongest, coincidence(ours, theirs));
    }
  }
  return strongest;
}

export function compatible(a: Leg, b: Leg): boolean {
  return a.sport === b.sport || !namesSport(a) || !namesSport(b);
}

/** The milliseconds that two legs share, provided that they are at least half of the shorter one, and else 0. */
export function coincidence(a: Leg, b: Leg): number {
  const shared = sharedMs(a.spans, b.spans);
  if (shared >= Math.min(activeMs(a), activeMs(b)) / 2 && shared > 0) return shared;
  return startAlike(a, b) ? 1 : 0;
}

function activeMs(leg: Leg): number {
  return Math.min((leg.activeS ?? 0) * SECOND, sharedMs(leg.spans, leg.spans));
}

/** A bare summary cannot say when its pauses fell, and may lack even a duration, so its start has to vouch for it. */
function startAlike(a: Leg, b: Leg): boolean {
  const apartMs = Math.abs(a.startTime - b.startTime);
  if ((a.digest && b.digest) || apartMs > SAME_START_MS) return false;
  if (!a.activeS || !b.activeS) return true;
  const shorterS = Math.min(a.activeS, b.activeS);
  return shorterS >= 0.9 * Math.max(a.activeS, b.activeS) && apartMs <= (shorterS * SECOND) / 2;
}
