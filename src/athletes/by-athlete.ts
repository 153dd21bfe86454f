import { startBreathing } from "../formats/breathe.ts";
import { chunks } from "../platform/batch.ts";

/** SQLite holds the event loop for the whole of a query, so no more athletes than this are read at once. */
const SLICE = 25;

/** Sorts out the rows of one query for many athletes, keeping their order. */
export function byAthlete<Row extends { athleteId: string }>(rows: Iterable<Row>): (athleteId: string) => Row[] {
  const groups = new Map<string, Row[]>();
  for (const row of rows) {
    const group = groups.get(row.athleteId);
    if (group) group.push(row);
    else groups.set(row.athleteId, [row]);
  }
  return (athleteId) => groups.get(athleteId) ?? [];
}

/** The same for a query that reads many rows of each, letting other work run in between. */
export async function inSlices<Row extends { athleteId: string }>(
  athleteIds: string[],
  read: (ids: string[]) => Promise<Row[]>,
): Promise<(athleteId: string) => Row[]> {
  const breathe = startBreathing();
  const slices: Row[][] = [];
  for (const ids of chunks(athleteIds, SLICE)) {
    await breathe();
    slices.push(await read(ids));
  }
  return byAthlete(([] as Row[]).concat(...slices));
}
