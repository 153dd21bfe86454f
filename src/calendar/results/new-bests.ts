import { type SqlBool, sql } from "kysely";
import { z } from "zod";
import type { AthleteIds } from "../../athletes/athletes.ts";
import { startBreathing } from "../../formats/breathe.ts";
import type { Queries } from "../../platform/db/database.ts";
import { mostOf, prepared } from "../../platform/db/prepared.ts";
import { bestsOf } from "../../training/bests.ts";
import { curveKindOf, isExcluded } from "../../vocabulary/bests.ts";
import type { Sport } from "../../vocabulary/sport.ts";
import { getActivity } from "../activities.ts";
import { digestOf } from "../recording.ts";
import { recordingsOfActivities } from "../stored-recordings.ts";
import { EffortView, effortsOf, isSameEvent, meritOf, Records, storedEfforts } from "./efforts.ts";
import { isCatchingUp } from "./stored-results.ts";

// No mark is stored. It is worked out from the workouts before this one, so it is right whatever order they came in.

export const NewBest = EffortView.extend({ beats: EffortView.describe("The best until then.") }).meta({
  id: "NewBest",
});
export type NewBest = z.infer<typeof NewBest>;

export const OwnEffort = EffortView.extend({
  beats: EffortView.nullable().describe("If this was a new best, the best until then."),
  excluded: z.boolean(),
}).meta({ id: "ActivityEffort" });

/** Most efforts were bettered within the last few workouts, and then the rest are never read. */
const FIRST_LOOK = 16;

const COLUMNS = ["activityId", "athleteId", "localDate", "startTime", "sport", "power", "distances"] as const;

const readOwn = prepared((db, { activityId }: { activityId: string }) =>
  db.selectFrom("results").select(COLUMNS).where("activityId", "=", activityId).$narrowType<{ sport: Sport }>(),
);

type Before = { athleteId: string; sport: string; localDate: string; startTime: number; most: number };

const readBefore = prepared((db, { athleteId, sport, localDate, startTime, most }: Before) =>
  db
    .selectFrom("results")
    .select(["activityId", "localDate", "sport", "power", "distances"])
    .where("athleteId", "=", athleteId)
    .where(sql<SqlBool>`(local_date, start_time) < (${localDate}, ${startTime})`)
    .where("sport", "=", sport)
    .orderBy("localDate", "desc")
    .orderBy("startTime", "desc")
    .limit(mostOf(most))
    .$narrowType<{ sport: Sport }>(),
);

/** A higher pulse is no feat, and a runner's power says what the pace already has. */
function isFeat({ kind, sport }: EffortView): boolean {
  return kind === "distance" || (kind === "power" && sport !== "run");
}

/** The efforts that beat all the athlete's earlier ones. A first effort of its kind beats nothing. */
export async function newBestsIn(db: Queries, activityId: string): Promise<NewBest[]> {
  const legs = await readOwn(db, { activityId });
  const feats = new Records().offer(legs.flatMap(storedEfforts).filter(isFeat)).list();
  const [first] = legs;
  if (!first) return [];
  const { athleteId, localDate, startTime } = first;

  const found: NewBest[] = [];
  for (const sport of new Set(feats.map((effort) => effort.sport))) {
    let unbeaten = feats.filter((effort) => effort.sport === sport);
    let records: EffortView[] = [];
    for (let most = FIRST_LOOK, more = true; more && unbeaten.length > 0; most *= FIRST_LOOK) {
      const earlier = await readBefore(db, { athleteId, sport, localDate, startTime, most });
      const held = new Records().offer(earlier.flatMap(storedEfforts)).list();
      unbeaten = unbeaten.filter(
        (ours) => !held.some((one) => isSameEvent(one, ours) && meritOf(one) >= meritOf(ours)),
      );
      [records, more] = [held, earlier.length === most];
    }
    for (const effort of unbeaten) {
      const beats = records.find((one) => isSameEvent(one, effort));
      if (beats) found.push({ ...effort, beats });
    }
  }
  return found.length > 0 && (await isCatchingUp(db, athleteId)) ? [] : found;
}

/** Skips an activity that does not exist, or that belongs to none of these athletes. */
export async function newBestsAmong(db: Queries, among: AthleteIds, activityIds: string[]): Promise<NewBest[]> {
  const breathe = startBreathing();
  const seen = db.selectFrom("activities").select("id").where("id", "in", activityIds);
  const found: NewBest[] = [];
  for (const { id } of await seen.where(sql`athlete_id || ''`, "in", among).orderBy("id").execute()) {
    await breathe();
    found.push(...(await newBestsIn(db, id)));
  }
  return found;
}

/** The excluded ones too, so that they can be taken back. */
export async function bestEffortsIn(db: Queries, activityId: string): Promise<z.infer<typeof OwnEffort>[]> {
  const { legs, localDate, excludedBests } = await getActivity(db, activityId);
  const recordings = await recordingsOfActivities(db, [activityId]);
  const records = new Records();
  for (const leg of legs) {
    const digested = digestOf(leg, recordings);
    if (digested) records.offer(effortsOf({ sport: leg.sport, activityId, localDate }, bestsOf(digested)));
  }
  const news = await newBestsIn(db, activityId);
  return records.list().map((effort) => ({
    ...effort,
    beats: news.find((best) => isSameEvent(best, effort) && meritOf(best) === meritOf(effort))?.beats ?? null,
    excluded: isExcluded(excludedBests, curveKindOf(effort), effort.durationS),
  }));
}
