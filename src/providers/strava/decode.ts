import { z } from "zod";
import { startBreathing } from "../../formats/breathe.ts";
import type { DraftLeg, Stated } from "../../formats/draft.ts";
import { UnreadableFile } from "../../formats/errors.ts";
import { settleWorkout } from "../../formats/legs/settle.ts";
import { LIMITS, limitCount } from "../../formats/limits.ts";
import { inOrder, type Samples } from "../../formats/samples.ts";
import type { Channel, Workout } from "../../vocabulary/workout.ts";
import { orNull, parseJson, readable } from "../wire.ts";
import { type Activity, activitySchema, hasMeasuredPower, toSummary, totalsSchema } from "./summary.ts";

// Checking each of a million samples by schema would cost more than parsing them: `toSamples` checks as it copies.
const stream = z.object({ data: z.custom<unknown[]>(Array.isArray) });

/** Strava sends streams keyed by type, though its own example shows a list. */
const streamsSchema = z.union([
  z
    .array(stream.extend({ type: z.string() }))
    .transform((list) => Object.fromEntries(list.map((each) => [each.type, each]))),
  z.record(z.string(), orNull(stream)),
]);

const originalSchema = z.object({
  activity: activitySchema.extend({ laps: z.array(z.unknown()).catch([]) }),
  streams: streamsSchema.nullable(),
});

/** Each channel's stream and, where a sample is a pair, its place in the pair. */
const SOURCES: [channel: Channel, key: string, place?: number][] = [
  ["heartRate", "heartrate"],
  ["powerW", "watts"],
  ["speedMps", "velocity_smooth"],
  ["distanceM", "distance"],
  ["altitudeM", "altitude"],
  // A run's cadence counts one leg, as it does in a FIT file.
  ["cadence", "cadence"],
  ["latitude", "latlng", 0],
  ["longitude", "latlng", 1],
  ["temperatureC", "temp"],
];

/** Reads what `fetchActivity` archived, and checks it by the same rules as a file. */
export async function decode(original: Uint8Array): Promise<Workout> {
  const breathe = startBreathing();
  const parsed = originalSchema.safeParse(parseJson(original)).data;
  if (!parsed)
    throw new UnreadableFile("corrupt", "This is not a Strava activity with its streams, or it is cut short.");
  const { activity, streams } = parsed;
  const { name, device, utcOffsetS, sport, kind, indoor, weightedPowerW } = toSummary(activity);
  const leg: DraftLeg = {
    sport,
    kind,
    indoor,
    stated: { ...toStated(activity, activity), calories: activity.calories ?? undefined },
    weightedPowerW: weightedPowerW ?? undefined,
    samples: await inOrder(toSamples(streams ?? {}, activity), breathe),
    // Strava keeps no timer events, so pauses are found from the gaps between samples.
    timer: [],
    laps: readable(totalsSchema, activity.laps).map((lap) => toStated(lap, activity)),
    lengths: [],
  };
  const settings = { maxHr: null, restHr: null, thresholdHr: null, ftpW: null };
  return settleWorkout(
    { format: "json", damaged: false, warnings: [], name, device, utcOffsetS, settings, legs: [leg] },
    breathe,
  );
}

function toStated(totals: z.infer<typeof totalsSchema>, activity: Activity): Stated {
  return {
    startTime: totals.start_date,
    elapsedS: totals.elapsed_time ?? undefined,
    activeS: totals.moving_time || undefined,
    distanceM: totals.distance ?? undefined,
    ascentM: totals.total_elevation_gain ?? undefined,
    avgCadence: totals.average_cadence ?? undefined,
    avgHr: totals.average_heartrate ?? undefined,
    maxHr: totals.max_heartrate ?? undefined,
    avgPowerW: (hasMeasuredPower(activity) && totals.average_watts) || undefined,
  };
}

function toSamples(streams: z.infer<typeof streamsSchema>, activity: Activity): Samples {
  const seconds = streams.time?.data ?? [];
  limitCount(seconds.length, LIMITS.samples, "samples");
  const time = new Float64Array(seconds.length).map((_, row) => activity.start_date + numberIn(seconds[row]) * 1000);
  const columns: Samples["columns"] = new Map();
  for (const [channel, key, place] of SOURCES) {
    const data = streams[key]?.data;
    if (data)
      columns.set(
        channel,
        time.map((_, row) => numberIn(data[row], place)),
      );
  }
  if (!hasMeasuredPower(activity)) columns.delete("powerW");
  return { time, columns };
}

function numberIn(sample: unknown, place?: number): number {
  const value = place !== undefined && Array.isArray(sample) ? sample[place] : sample;
  return typeof value === "number" ? value : Number.NaN;
}
