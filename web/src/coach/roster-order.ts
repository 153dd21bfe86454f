import type { ItemOf } from "../api/api.ts";
import { byName } from "../ui/names.ts";

export type RosterEntry = ItemOf<"GET /v1/roster">;

const SYNC_TROUBLE = { ok: 0, notConnected: 1, broken: 2 };

const MEASURES = {
  distance: ({ mainSport, week }) => mainSport && week.distanceM,
  week: ({ week }) => (week.planned > 0 ? week.done / week.planned : null),
  last: ({ lastActivity }) => lastActivity && Date.parse(lastActivity.startTime),
  fitness: ({ figures }) => figures.fitness,
  form: ({ figures }) => figures.form,
  ratio: ({ figures }) => figures.acwr,
  risk: ({ figures }) => figures.injuryRisk.score,
  sync: ({ sync }) => SYNC_TROUBLE[sync.state],
} satisfies Record<string, (entry: RosterEntry) => number | null>;

export type Column = "name" | keyof typeof MEASURES;
export const COLUMNS = ["name", ...Object.keys(MEASURES)] as Column[];

export interface Order {
  column: Column;
  descending: boolean;
}

/** What is unknown goes last in either direction, since it is neither high nor low. */
export function inOrder(entries: RosterEntry[], { column, descending }: Order): RosterEntry[] {
  const direction = descending ? -1 : 1;
  return entries.toSorted((a, b) => {
    if (column === "name") return direction * byName(a, b);
    const [first, second] = [MEASURES[column](a), MEASURES[column](b)];
    if (first === second) return byName(a, b);
    if (first === null || second === null) return first === null ? 1 : -1;
    return direction * (first - second);
  });
}
