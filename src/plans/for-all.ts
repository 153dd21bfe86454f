import type { AthleteIds } from "../athletes/athletes.ts";
import type { Page } from "../platform/page.ts";
import type { Platform } from "../platform/platform.ts";
import { lockAll } from "./create.ts";
import { marks, newMark } from "./marks/marks.ts";
import type { MarkInput, MarkView } from "./marks/view.ts";
import { newRace, races } from "./races/races.ts";
import type { RaceInput, RaceView } from "./races/view.ts";

// Each athlete gets an entry of their own, or none of them does. Whoever has it already is passed over.

type ForAll<Input> = Input & { athleteIds: string[] };

export function addRaceForAll(
  deps: Platform,
  among: AthleteIds,
  { athleteIds, ...input }: ForAll<RaceInput>,
): Promise<Page<RaceView>> {
  const { date, name } = input;
  return deps.db.transact(async (tx) => {
    const athletes = await lockAll(tx, among, athleteIds);
    const same = tx.selectFrom("races").where((eb) => eb.and({ date, name }));
    const having = await same.select("athleteId").where("athleteId", "in", athleteIds).execute();
    return { items: await races.createIn(deps, tx, without(athletes, having), newRace(input)), nextCursor: null };
  });
}

export function addMarkForAll(
  deps: Platform,
  among: AthleteIds,
  { athleteIds, ...input }: ForAll<MarkInput>,
): Promise<Page<MarkView>> {
  const { text, ...days } = newMark(input);
  return deps.db.transact(async (tx) => {
    const athletes = await lockAll(tx, among, athleteIds);
    const same = tx.selectFrom("marks").where((eb) => eb.and(days).and("text", text === null ? "is" : "=", text));
    const having = await same.select("athleteId").where("athleteId", "in", athleteIds).execute();
    return { items: await marks.createIn(deps, tx, without(athletes, having), { ...days, text }), nextCursor: null };
  });
}

function without<Athlete extends { id: string }>(athletes: Athlete[], having: { athleteId: string }[]): Athlete[] {
  const ids = new Set(having.map(({ athleteId }) => athleteId));
  return athletes.filter(({ id }) => !ids.has(id));
}
