import FitParser from "fit-file-parser";
import { type RecordedLeg, UNKNOWN_DETAILS } from "../../src/vocabulary/workout.ts";

/** Reads a file with fit-file-parser into the shape that Lapwing's load maths takes. */
export async function stockDecode(file: Buffer<ArrayBuffer>): Promise<RecordedLeg> {
  const { sessions: [session] = [], records = [] } = await new FitParser({ force: false }).parseAsync(file);
  if (!session) throw new Error("The file has no session.");
  const startTime = Number(session.start_time);
  const elapsedS = session.total_elapsed_time ?? 0;
  const column = (read: (record: (typeof records)[number]) => number | undefined): Float64Array | undefined => {
    const values = new Float64Array(records.map((record) => read(record) ?? Number.NaN));
    return values.some(Number.isFinite) ? values : undefined;
  };
  return {
    sport: session.sport === "cycling" ? "ride" : "run",
    ...UNKNOWN_DETAILS,
    sportInferred: false,
    indoor: false,
    startTime,
    elapsedS,
    activeS: session.total_timer_time ?? elapsedS,
    distanceM: session.total_distance ?? null,
    ascentM: session.total_ascent ?? null,
    avgHr: session.avg_heart_rate ?? null,
    maxHr: session.max_heart_rate ?? null,
    avgPowerW: session.avg_power ?? null,
    weightedPowerW: null,
    spans: [[startTime, startTime + elapsedS * 1000]],
    streams: {
      timeS: new Float64Array(records.map((record) => (Number(record.timestamp) - startTime) / 1000)),
      heartRate: column((record) => record.heart_rate),
      powerW: column((record) => record.power),
      speedMps: column((record) => record.enhanced_speed ?? record.speed),
      distanceM: column((record) => record.distance),
      altitudeM: column((record) => record.enhanced_altitude ?? record.altitude),
    },
    jumpsS: [],
    noise: 0,
    laps: [],
    lengths: [],
    derived: [],
  };
}
