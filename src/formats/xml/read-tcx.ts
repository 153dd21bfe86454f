import type { Breathe } from "../breathe.ts";
import type { Draft, DraftLeg, Stated } from "../draft.ts";
import { UnreadableFile } from "../errors.ts";
import { LIMITS, limitCount } from "../limits.ts";
import { inOrder, type Samples } from "../samples.ts";
import { Points } from "./points.ts";
import { sportOfTrack } from "./sports.ts";
import { Values } from "./values.ts";
import { walkXml } from "./walk.ts";

const LAP_FIELDS = new Map<string, keyof Stated>([
  ["totaltimeseconds", "activeS"],
  ["distancemeters", "distanceM"],
  ["averageheartratebpm", "avgHr"],
  ["maximumheartratebpm", "maxHr"],
  ["avgwatts", "avgPowerW"],
]);

interface Activity {
  sport: string | undefined;
  /** Its start, by convention. */
  id?: string;
  /** Polar gives the exact sport here, since TCX has only three. */
  plan?: string;
  creator?: string;
  laps: Stated[];
  samples?: Samples;
}

/** Each activity is a leg, as is each transition of a multisport session. */
export async function readTcx(bytes: Uint8Array, breathe: Breathe): Promise<Draft> {
  const values = new Values();
  const points = new Points(values);
  const activities: Activity[] = [];
  let activity: Activity | null = null;
  let lap: Stated | null = null;
  let plan = "";

  const open = (name: string, attributes: Record<string, string>): void => {
    if (name === "activity" || name === "transition") {
      activity = { sport: name === "transition" ? name : attributes.Sport, laps: [] };
      limitCount(activities.push(activity), LIMITS.legs, "activities");
    }
    if (!activity) {
      if (name === "course" || name === "workout")
        plan = name === "course" ? "a course to follow" : "a planned workout";
    } else if (name === "trackpoint") points.open();
    else if (name === "lap" || name === "transition") {
      lap = { startTime: values.time(attributes.StartTime) };
      limitCount(activity.laps.push(lap), LIMITS.summaries, "laps");
    }
  };
  const close = (name: string, text: string, parent: string): void => {
    if (!activity) return;
    if (name === "trackpoint") {
      const time = points.close();
      if (lap) lap.startTime ??= time;
    } else if (points.inside) points.element(name, text, parent);
    else if (name === "activity" || name === "transition") {
      activity.samples = points.take();
      activity = lap = null;
    } else if (name === "lap") lap = null;
    else if (lap) {
      const field = LAP_FIELDS.get(name === "value" ? parent : name);
      if (field) lap[field] ??= values.number(text);
    } else if (name === "name" && (parent === "plan" || parent === "creator")) activity[parent] = text;
    else if (name === "id") activity.id ??= text;
  };
  const damage = await walkXml(bytes, { open, close }, breathe);
  if (plan && activities.length === 0) {
    throw new UnreadableFile("not-a-workout", `This TCX file holds ${plan}, not a recorded workout.`);
  }

  const legs: DraftLeg[] = [];
  for (const { sport, plan, creator, id, laps, samples: closed } of activities) {
    const samples = await inOrder(closed ?? points.take(), breathe);
    // A lap's totals come before its points, so those of a lap that was cut short claim more than is there.
    const stated = sumOfLaps(closed ? laps : [], samples);
    stated.startTime = laps[0]?.startTime ?? values.time(id);
    const whole = closed ? laps : laps.map((each) => (each === lap ? { startTime: each.startTime } : each));
    legs.push({
      ...sportOfTrack(sport, plan, creator?.match(/zwift/i)?.[0]),
      stated,
      samples,
      timer: [],
      laps: whole,
      lengths: [],
    });
  }
  const device = activities.find((each) => each.creator)?.creator ?? null;
  return values.draft({ format: "tcx", name: null, device }, legs, damage);
}

function sumOfLaps(laps: Stated[], samples: Samples): Stated {
  const timed = laps.filter((lap) => lap.activeS !== 0);
  const sum = (of: (lap: Stated) => number | undefined): number | undefined => {
    const total = timed.reduce((soFar, lap) => soFar + (of(lap) ?? Number.NaN), 0);
    return total > 0 ? Math.round(total * 1000) / 1000 : undefined;
  };
  const activeS = sum((lap) => lap.activeS);
  const mean = (key: "avgHr" | "avgPowerW"): number | undefined => {
    const weighted = sum((lap) => (lap[key] || Number.NaN) * (lap.activeS ?? 0));
    return weighted && activeS && Math.round(weighted / activeS);
  };
  const last = timed.at(-1);
  const lapsSpanS =
    ((last?.startTime ?? Number.NaN) - (laps[0]?.startTime ?? Number.NaN)) / 1000 + (last?.activeS ?? 0);
  return {
    activeS,
    elapsedS: samples.time.length === 0 && lapsSpanS > (activeS ?? 0) ? lapsSpanS : undefined,
    distanceM: sum((lap) => lap.distanceM ?? 0),
    avgHr: mean("avgHr"),
    maxHr: laps.reduce((top, lap) => Math.max(top, lap.maxHr ?? 0), 0) || undefined,
    avgPowerW: mean("avgPowerW"),
  };
}
