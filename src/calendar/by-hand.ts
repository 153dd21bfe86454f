import { z } from "zod";
import { lineOfText, lockAthlete } from "../athletes/athletes.ts";
import { offsetIn } from "../formats/utc-offset.ts";
import { DAY, SECOND } from "../platform/clock.ts";
import type { Platform } from "../platform/platform.ts";
import { type ActivityView, Exclusions } from "../vocabulary/activity.ts";
import { prose } from "../vocabulary/prose.ts";
import { KINDS, SPORTS, type Sport } from "../vocabulary/sport.ts";
import { LONGEST, type Summary, UNKNOWN_TOTALS } from "../vocabulary/workout.ts";
import { changeRecordings, editActivity, saveAndRegroup, withChanges } from "./edits.ts";
import { BY_HAND, legsOf, type Recording, recordingIdOf } from "./recording.ts";
import { calendarRefusal } from "./refusals.ts";
import { holderOf } from "./regroup.ts";

const sport = z.enum(SPORTS);
const kind = z.enum(KINDS).nullish().describe("One of the sport's. It also sets `indoor`.");
const labels = {
  name: lineOfText(LONGEST.name).nullish(),
  kind,
  description: prose(LONGEST.description, 0).nullish().describe("An empty one hides the source's."),
  rpe: z.number().min(0).max(10).nullish().describe("Perceived effort, from 0 to 10."),
  feel: z.int().min(1).max(5).nullish().describe("From 1, very weak, to 5, very strong."),
};

const Measures = z.strictObject({
  startTime: z.iso
    .datetime({ offset: true })
    .describe("An offset sets the local day. With Z or +00:00, the athlete's time zone does."),
  activeS: z
    .number()
    .min(1)
    .max((7 * DAY) / SECOND),
  distanceM: z.number().min(0).nullish(),
  ascentM: z.number().min(0).max(100_000).nullish(),
  avgHr: z.number().min(30).max(230).nullish(),
  indoor: z.boolean().optional(),
});

export const HandEntry = Measures.extend({ sport, ...labels }).meta({ id: "HandEntry" });

const legs = z
  .array(z.strictObject({ leg: z.int().min(0).describe("Counts from 0."), sport: sport.nullable(), kind }))
  .max(100)
  .describe("Sets the sports of single legs, as of a triathlon. Those not named stay as they are.");

export const ActivityChanges = Measures.partial()
  .extend({ sport: sport.nullish(), ...labels, legs: legs.optional(), excludedBests: Exclusions.optional() })
  .meta({
    id: "ActivityChanges",
    description: "Null takes back an edit. The times and measures are only for entries made by hand.",
  });

export const SportChange = z
  .strictObject({ activityIds: z.array(z.string().max(64)).min(1).max(100), sport, kind })
  .meta({ id: "SportChange" });

/** Above any record, so that only a slip of units is refused. */
const FASTEST_MPS: Partial<Record<Sport, number>> = { run: 12.5, walk: 6, hike: 6, swim: 5, row: 10, ride: 40 };
const FASTEST_OF_ANY_MPS = 70;

export const BLANK_SUMMARY: Summary = { ...UNKNOWN_TOTALS, sport: "other", indoor: false, startTime: 0 };

/** It is a recording like any other, so it joins the watch's of the same workout, and then yields to it. */
export function addByHand(deps: Platform, athleteId: string, entry: z.infer<typeof HandEntry>): Promise<ActivityView> {
  const { name, kind, description, rpe, feel, sport, ...measures } = entry;
  const itemId = deps.newId();
  const id = recordingIdOf(athleteId, BY_HAND, itemId);
  const blank = { id, source: BY_HAND, itemId, activityId: null, parts: {}, legs: [], pin: null, edits: {} };
  const recording = withMeasures(deps, blank, { ...measures, sport });
  return deps.db.transact(async (tx) => {
    const saved = withChanges(
      deps,
      [recording],
      Object.fromEntries(
        Object.entries({ name, kind, description, rpe, feel }).filter(([, value]) => value || value === 0),
      ),
    );
    return holderOf(await saveAndRegroup(deps, tx, await lockAthlete(tx, athleteId), saved), id);
  });
}

/** What a device measured cannot be changed. What a person typed can. */
export function changeActivity(
  deps: Platform,
  id: string,
  { name, sport, kind, legs, description, rpe, feel, excludedBests, ...measures }: z.infer<typeof ActivityChanges>,
): Promise<ActivityView> {
  const changes = { name, sport, kind, legs, description, rpe, feel, excludedBests };
  const [field] = Object.keys(measures);
  if (field === undefined) return editActivity(deps, id, changes);
  return changeRecordings(deps, id, (recordings) => {
    if (recordings.some(({ source }) => source !== BY_HAND)) {
      throw calendarRefusal("notByHand", { field });
    }
    const edited = withChanges(deps, recordings, changes);
    return edited.map((recording) => withMeasures(deps, recording, measures));
  });
}

function withMeasures(
  deps: Platform,
  recording: Recording,
  { startTime, ...measures }: Partial<z.infer<typeof Measures>> & { sport?: Sport },
): Recording {
  const start = startTime && { startTime: Date.parse(startTime), utcOffsetS: offsetIn(startTime) };
  const summary: Summary = Object.assign({ ...BLANK_SUMMARY, ...recording.parts.summary?.summary }, measures, start);
  summary.distanceM ||= null;

  checkMeasures(deps, { ...summary, sport: recording.edits.sport?.value ?? summary.sport });
  const parts = { summary: { summary, edited: false } };
  return { ...recording, parts, legs: legsOf(parts) };
}

/** Refuses what only a slip can explain. */
export function checkMeasures({ clock }: Platform, summary: Summary): void {
  if (summary.startTime > clock.now() + DAY) {
    throw calendarRefusal("startsInFuture");
  }
  if (summary.startTime < 0) throw calendarRefusal("startsTooEarly");
  const fastestMps = FASTEST_MPS[summary.sport] ?? FASTEST_OF_ANY_MPS;
  if ((summary.distanceM ?? 0) > fastestMps * (summary.activeS ?? 0)) {
    throw calendarRefusal("tooFarForTime");
  }
}
