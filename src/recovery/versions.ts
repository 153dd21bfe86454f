import type { Reading } from "../vocabulary/recovery.ts";

export type Version = Pick<Reading, "rank" | "span"> & { arrival: number };

function compareRanks(a: Version, b: Version): number {
  for (let at = 0; at < Math.max(a.rank.length, b.rank.length); at++) {
    const difference = (a.rank[at] ?? 0) - (b.rank[at] ?? 0);
    if (difference !== 0) return difference;
  }
  return 0;
}

/** A version that does not say when it was is taken to be of the same sleep as any other. */
function isSameSleep({ span: a }: Version, { span: b }: Version): boolean {
  return !a || !b || (a.start < b.end && b.start < a.end);
}

function lengthOf({ span }: Version): number {
  return span ? span.end - span.start : 0;
}

/** Of one source's versions of one measure on one day, the source's word: the best version of the longest sleep. */
export function standing<V extends Version>(versions: V[]): V | undefined {
  const bestFirst = versions.toSorted((a, b) => compareRanks(b, a) || b.arrival - a.arrival);
  const sleeps: V[] = [];
  for (const version of bestFirst) if (!sleeps.some((better) => isSameSleep(better, version))) sleeps.push(version);
  return sleeps.sort((a, b) => lengthOf(b) - lengthOf(a))[0];
}

/** Whether it would lose whatever else came, and however often it came itself. Such a version need not be kept. */
export function isBeatenForGood(version: Version, versions: Version[]): boolean {
  return versions.every(({ span }) => !span) && versions.some((other) => compareRanks(other, version) > 0);
}
