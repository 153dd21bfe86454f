import type { Sport } from "../../vocabulary/sport.ts";
import type { RecordedLeg } from "../../vocabulary/workout.ts";
import { quantile } from "./path.ts";

const SHORTEST_S = 300;
const WINDOW_S = 20;
const FEWEST_WINDOWS = 8;

type Evidence = Pick<
  RecordedLeg,
  "activeS" | "distanceM" | "ascentM" | "avgHr" | "avgPowerW" | "avgCadence" | "streams"
>;

/** The sport of a leg whose file names none, or null where its figures would fit several. Speeds are in m/s. */
export function inferSport(leg: Evidence): Sport | null {
  const { activeS, distanceM, ascentM, avgHr, avgPowerW, avgCadence } = leg;
  if (activeS < SHORTEST_S) return null;
  if (!distanceM) return avgPowerW && avgCadence && avgCadence >= 60 && avgCadence <= 110 ? "ride" : null;
  const speeds = movingSpeeds(leg.streams.timeS, leg.streams.distanceM);
  if (speeds.length < FEWEST_WINDOWS) return null;
  const [usual, fast, top] = [quantile(speeds, 0.5), quantile(speeds, 0.9), quantile(speeds, 0.98)];
  const climbPerHourM = ((ascentM ?? 0) / activeS) * 3600;
  // Strokes of an oar or a paddle; an engine; a ski lift.
  if ((avgCadence !== null && avgCadence < 40) || usual > 13 || fast > 20 || climbPerHourM > 1800) return null;

  // A runner's cadence is never low, and a runner cannot double the pace downhill as a rider does.
  const strides = avgCadence === null ? null : avgCadence >= 72;
  if (usual >= 5.6 || (usual >= 4.2 && top >= 6.5) || (usual >= 3 && strides === false)) return "ride";
  const steady = top <= 1.5 * usual;
  const working = (avgHr ?? 0) >= 135 || strides === true;
  if (usual >= 2.1 && strides !== false && (working ? top < 6.5 : steady && usual <= 4.6)) return "run";
  if (usual > 1.9 || fast > 2.5 || strides === true) return null;
  if ((ascentM ?? 0) >= Math.max(100, 0.03 * distanceM)) return "hike";
  return usual >= 1.05 ? "walk" : null;
}

function movingSpeeds(timeS: Float64Array, distanceM: Float64Array | undefined): number[] {
  const speeds: number[] = [];
  for (let row = 0, from = -1; distanceM && row < timeS.length; row++) {
    if (Number.isNaN(distanceM[row])) continue;
    const seconds = (timeS[row] ?? 0) - (timeS[from] ?? Number.NaN);
    if (seconds < WINDOW_S) continue;
    const speed = ((distanceM[row] ?? 0) - (distanceM[from] ?? 0)) / seconds;
    if (speed >= 0.4) speeds.push(speed);
    from = row;
  }
  return speeds;
}
