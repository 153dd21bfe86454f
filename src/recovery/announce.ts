import { isDeepStrictEqual } from "node:util";
import { ownerOfProfile } from "../accounts/access.ts";
import { type Athlete, getAthlete } from "../athletes/athletes.ts";
import { announce, type NewEvent, noteChanges } from "../events/outbox.ts";
import type { Queries, Tx } from "../platform/db/database.ts";
import { isIn, prepared, preparedInsert, preparedWrite } from "../platform/db/prepared.ts";
import type { Platform } from "../platform/platform.ts";
import type { DateRange } from "../training/dates.ts";
import type { Cause } from "../vocabulary/notice.ts";
import { checkInsOf } from "./check-ins/read.ts";
import { isEmpty, type NightValues, nightOn } from "./night.ts";
import { ALL_DATES, readStated, type Stated, seriesOf } from "./series.ts";
import { ANY_KEY, type Sight, showsEvent, sightBy } from "./sight.ts";

const readNights = prepared((db, { athleteId, from, to }: { athleteId: string } & DateRange) =>
  db
    .selectFrom("nights")
    .select(["id", "date"])
    .where("athleteId", "=", athleteId)
    .where("date", ">=", from)
    .where("date", "<=", to),
);

const insertNights = preparedInsert("nights");

const deleteNights = preparedWrite((db, { ids }: { ids: string[] }) =>
  db.deleteFrom("nights").where(isIn(db, "id", ids)),
);

function nightsOf(readings: Stated[], athlete: Athlete, sight: Sight): Map<string, NightValues> {
  const recovery = seriesOf(readings, athlete, sight);
  const nights = [...new Set(readings.map(({ date }) => date))].map((date) => nightOn(recovery, date));
  return new Map(nights.flatMap((night) => (isEmpty(night) ? [] : [[night.date, night]])));
}

function differing<Shown>(before: Map<string, Shown>, after: Map<string, Shown>): string[] {
  const dates = [...new Set([...before.keys(), ...after.keys()])];
  return dates.filter((date) => !isDeepStrictEqual(before.get(date), after.get(date))).sort();
}

async function sightOfFeed(db: Queries, athlete: Athlete): Promise<Sight> {
  return sightBy(ANY_KEY, { ...athlete, ownerId: await ownerOfProfile(db, athlete.id) });
}

async function checkInsInFeed(db: Queries, athleteId: string): Promise<Map<string, unknown>> {
  if ((await sightOfFeed(db, await getAthlete(db, athleteId))) === "nothing") return new Map();
  return new Map((await checkInsOf(db, [athleteId], ALL_DATES)).map((checkIn) => [checkIn.id, checkIn]));
}

export interface Revision {
  dates: DateRange;
  /** All that stood on those dates, from every source. */
  before: Stated[];
  after: Stated[];
  cause: Cause;
}

/** Keeps `nights` in step with the readings, and tells of each day that is now shown differently. Returns their dates. */
export async function announceNights(
  deps: Platform,
  tx: Tx,
  athlete: Athlete,
  { dates, before, after, cause }: Revision,
): Promise<string[]> {
  const athleteId = athlete.id;
  const now = nightsOf(after, athlete, "all");
  const changed = differing(nightsOf(before, athlete, "all"), now);
  if (changed.length === 0) return [];
  const [known, feed] = await Promise.all([readNights(tx, { athleteId, ...dates }), sightOfFeed(tx, athlete)]);
  const ids = new Map(known.map(({ date, id }) => [date, id]));
  const nights = changed.map((date) => ({ id: ids.get(date) ?? deps.newId(), athleteId, date }));
  await insertNights(nights.filter(({ date }) => !ids.has(date))).on(tx);
  const emptied = nights.flatMap(({ id, date }) => (now.has(date) ? [] : id));
  if (emptied.length > 0) await deleteNights({ ids: emptied }).on(tx);
  if (athlete.recovery === "off") return changed;

  const besidesWeight = new Set(
    differing(nightsOf(before, athlete, "allButWeight"), nightsOf(after, athlete, "allButWeight")),
  );
  const events = nights.map(({ id, date }): NewEvent => {
    const data = { origin: cause, nightId: id, date, weightOnly: !besidesWeight.has(date) };
    return { type: "night.updated", athleteId, data, unlisted: !showsEvent(feed, data) };
  });
  announce(deps, tx, events);
  return changed;
}

/**
 * Runs a change to what is shown of all of an athlete's nights, such as a new choice. It deserves no event for each,
 * but the change feed gives each night and check-in that a key now sees differently, or no longer. The athlete must be locked.
 */
export async function relisting<Result>(tx: Tx, athleteId: string, change: () => Promise<Result>): Promise<Result> {
  const inFeed = async (): Promise<Map<string, NightValues>> => {
    const athlete = await getAthlete(tx, athleteId);
    const sight = await sightOfFeed(tx, athlete);
    if (sight === "nothing") return new Map();
    const nights = nightsOf(await readStated(tx, { ids: [athleteId], ...ALL_DATES }), athlete, sight);
    const known = await readNights(tx, { athleteId, ...ALL_DATES });
    return new Map(known.flatMap(({ id, date }) => (nights.has(date) ? [[id, nights.get(date) as NightValues]] : [])));
  };
  const [before, checkInsBefore] = [await inFeed(), await checkInsInFeed(tx, athleteId)];
  const result = await change();
  const [after, checkInsAfter] = [await inFeed(), await checkInsInFeed(tx, athleteId)];
  noteChanges(
    tx,
    differing(checkInsBefore, checkInsAfter).map((id) => ({
      kind: "checkIn",
      id,
      athleteId,
      deleted: !checkInsAfter.has(id),
    })),
  );
  noteChanges(
    tx,
    differing(before, after).map((id) => ({ kind: "night", id, athleteId, deleted: !after.has(id) })),
  );
  return result;
}
