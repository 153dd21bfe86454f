import type { Channel, Instant, Span, Summary } from "../../vocabulary/workout.ts";
import { LIMITS, limitCount } from "../limits.ts";
import { LONGEST_S } from "./summary.ts";

/** A wrist is read every few seconds, or once a minute. Each reading stands until the next, for this long at most. */
const HEART_RATE_STANDS_S = 90;

export type Reading = [time: Instant, channel: Channel, value: number];

type Lap = Pick<Summary, "startTime" | "activeS" | "distanceM"> & Partial<Summary>;
type Point = { second: number } & { [C in Channel]?: number | undefined };

export interface SampledLeg {
  summary: Summary;
  /** In any order. */
  readings: Iterable<Reading>;
  pauses: Span[];
  /** In order, and empty if there is only the whole. */
  laps: Lap[];
}

/**
 * Writes samples that an export holds among other things as a file of their own, which holds nothing else and which any
 * program reads. Null if there are none. A file is known by its bytes, so a change here makes old imports look new.
 */
export function writeTcx(legs: SampledLeg[]): Uint8Array | null {
  const drawn = legs.map((leg) => ({ ...leg, points: pointsOf(leg) }));
  if (legs.length < 2 && drawn.every(({ points }) => points.length < 2)) return null;
  const activities = drawn.map(({ summary, laps, points }) => {
    const sport = summary.sport === "run" ? "Running" : summary.sport === "ride" ? "Biking" : "Other";
    // TCX has only three sports. Polar's own files name the others in this way.
    const plan = tag("Name", `${summary.indoor ? "indoor " : ""}${summary.sport}`);
    return `<Activity Sport="${sport}">${tag("Id", iso(summary.startTime))}
${lapsOf(laps.length > 0 ? laps : [summary], points)}
<Training VirtualPartner="false"><Plan Type="Workout" IntervalWorkout="false">${plan}</Plan></Training></Activity>`;
  });
  return new TextEncoder().encode(`<?xml version="1.0" encoding="UTF-8"?>
<TrainingCenterDatabase xmlns="http://www.garmin.com/xmlschemas/TrainingCenterDatabase/v2" xmlns:x="http://www.garmin.com/xmlschemas/ActivityExtension/v2">
<Activities>${activities.join("\n")}</Activities></TrainingCenterDatabase>
`);
}

/** A point for each second that has a reading while the timer ran. */
function pointsOf({ summary, readings, pauses }: SampledLeg): Point[] {
  const firstS = Math.floor(summary.startTime / 1000);
  const lastS = firstS + Math.ceil(Math.max(summary.elapsedS ?? 0, summary.activeS ?? 0) || LONGEST_S);
  const bySecond = new Map<number, Point>();
  for (const [time, channel, value] of readings) {
    const second = Math.round(time / 1000);
    if (!(second >= firstS && second <= lastS + 1 && Math.abs(value) < 1e9)) continue;
    const point = bySecond.get(second) ?? { second };
    point[channel] = value;
    limitCount(bySecond.set(second, point).size, LIMITS.samples, "samples");
  }

  const ahead = pauses.toSorted((a, b) => b[0] - a[0]);
  const points: Point[] = [];
  let beat: Point | undefined;
  for (const point of [...bySecond.values()].sort((a, b) => a.second - b.second)) {
    const time = point.second * 1000;
    while ((ahead.at(-1)?.[1] ?? Number.POSITIVE_INFINITY) <= time) ahead.pop();
    if ((ahead.at(-1)?.[0] ?? time) < time) continue;
    if (point.heartRate) beat = point;
    else point.heartRate = beat && point.second - beat.second <= HEART_RATE_STANDS_S ? beat.heartRate : undefined;
    points.push(point);
  }
  return points;
}

function lapsOf(laps: Lap[], points: Point[]): string {
  let at = 0;
  const written = laps.map((lap, index) => {
    const endS = (laps[index + 1]?.startTime ?? Number.POSITIVE_INFINITY) / 1000;
    const from = at;
    while ((points[at]?.second ?? endS) < endS) at++;
    return [
      `<Lap StartTime="${iso(lap.startTime)}">`,
      amount("TotalTimeSeconds", lap.activeS ?? 0, 3),
      amount("DistanceMeters", lap.distanceM ?? 0, 1),
      amount("Calories", lap.calories ?? 0),
      tag("AverageHeartRateBpm", amount("Value", lap.avgHr)),
      tag("MaximumHeartRateBpm", amount("Value", lap.maxHr)),
      "<Intensity>Active</Intensity><TriggerMethod>Manual</TriggerMethod>",
      tag("Track", points.slice(from, at).map(trackpoint).join("\n")),
      "</Lap>",
    ].join("");
  });
  return written.join("\n");
}

function trackpoint(point: Point): string {
  const parts = [
    tag("Time", iso(point.second * 1000)),
    tag("Position", amount("LatitudeDegrees", point.latitude, 7) + amount("LongitudeDegrees", point.longitude, 7)),
    amount("AltitudeMeters", point.altitudeM, 1),
    amount("DistanceMeters", point.distanceM, 1),
    tag("HeartRateBpm", amount("Value", point.heartRate)),
    amount("Cadence", point.cadence),
    tag("Extensions", tag("x:TPX", amount("x:Speed", point.speedMps, 3) + amount("x:Watts", point.powerW))),
  ];
  return tag("Trackpoint", parts.join(""));
}

function tag(name: string, inside: string): string {
  return inside && `<${name}>${inside}</${name}>`;
}

function amount(name: string, value: number | null | undefined, decimals = 0): string {
  return tag(name, value?.toFixed(decimals) ?? "");
}

function iso(time: Instant): string {
  return new Date(time).toISOString();
}
