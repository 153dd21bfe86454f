import { type Random, seededRandom } from "../random.ts";
import { GAITS, STATIONARY, steadySpeed } from "./gaits.ts";
import { stintsOf } from "./guide.ts";
import { loopFrom } from "./route.ts";
import { type Leg, legsOf, pausesOf, TYPICAL_ATHLETE, type WorkoutSpec } from "./spec.ts";
import type { Physiology } from "./terms.ts";
import type { Sample, Track } from "./track.ts";

const PARK = { lat: 40.4193, lon: -3.7492 };
const HEART_LAG_S = 28;

/** What carries over from one leg to the next. */
interface Progress {
  atS: number;
  distanceM: number;
  heartRate: number;
}

/** The workout second by second, a track for each leg. The same spec always gives the same tracks. */
export function modelWorkout(spec: WorkoutSpec): Track[] {
  const random = seededRandom(spec.seed ?? 0, "workout");
  const athlete = { ...TYPICAL_ATHLETE, ...spec.athlete };
  const progress = { atS: 0, distanceM: 0, heartRate: spec.heartRate === false ? Number.NaN : athlete.restHr + 28 };
  return legsOf(spec).map((leg) => modelLeg(leg, athlete, spec.home ?? PARK, progress, random));
}

function modelLeg(leg: Leg, athlete: Physiology, home: typeof PARK, progress: Progress, random: Random): Track {
  const gait = GAITS[leg.sport];
  const indoor = leg.indoor ?? gait === STATIONARY;
  const intensity = leg.intensity ?? gait.intensity;
  const hasPower = leg.power ?? leg.sport === "ride";
  const placeAt = indoor || gait === STATIONARY ? undefined : routeFor(leg, intensity, athlete, home, random);
  const targetAt = effortPlan(leg, intensity);
  const pauses = pausesOf(leg);
  const track: Track = { sport: leg.sport, indoor, samples: [], lapStarts: [] };
  const stints = leg.guide ? stintsOf(leg.guide, leg.sport, athlete) : [];
  let [stintAt, stintEndS, stintEndM] = [-1, 0, 0];

  let { atS, heartRate } = progress;
  let [legM, speedMps, stray, lap] = [0, 0, 0, -1];
  for (let second = 0; second < leg.durationS; second++) {
    for (let pause = pauses[0]; pause?.atS === second; pause = pauses[0]) {
      pauses.shift();
      atS += pause.forS;
      heartRate += (athlete.restHr + 25 - heartRate) * (1 - Math.exp(-pause.forS / 70));
    }
    const place = placeAt?.(legM);
    if (second === stintEndS) {
      stintAt++;
      stintEndS += stints[stintAt]?.seconds ?? 0;
      stintEndM += stints[stintAt]?.meters ?? 0;
    }
    const stint = stints[stintAt];
    const grade = stint ? 0 : (place?.grade ?? 0);
    const target = stint?.effort ?? targetAt(second);
    stray += (random.next() - 0.5) * gait.unevenness - stray * 0.08;
    const effort = Math.max(0.05, target * (1 + stray + grade * gait.unevenness * 30));
    const leftS = stintEndS - second;
    // An athlete who is guided paces the step so that it ends on its distance, and holds a heart rate against drift.
    if (stint) speedMps = ((stintEndM - legM) / leftS) * (leftS > 1 ? 1 + stray : 1);
    else speedMps = gait.speed(effort, grade, speedMps, athlete);

    const driftBpm = stint ? 0 : Math.min(8, (second / 900) * intensity);
    const steadyHr = athlete.restHr + (athlete.thresholdHr - athlete.restHr) * (0.12 + 0.86 * effort) + driftBpm;
    heartRate += (Math.min(athlete.maxHr, steadyHr) - heartRate) / HEART_LAG_S;

    const byEffort = stint ? 0 : leg.intervals ? target : Math.floor(legM / gait.lapM);
    const nowLap = leg.lapS ? Math.floor(second / leg.lapS) : byEffort;
    if (nowLap !== lap || leftS === stint?.seconds) {
      track.lapStarts.push(second);
      if (stint && leg.guide?.keeps !== "laps") track.lapSteps = [...(track.lapSteps ?? []), stint.index];
    }
    lap = nowLap;

    const sample: Sample = {
      atS: atS++,
      lat: place ? place.lat : Number.NaN,
      lon: place ? place.lon : Number.NaN,
      altitudeM: place ? place.altitudeM : Number.NaN,
      distanceM: gait === STATIONARY ? Number.NaN : progress.distanceM + legM,
      speedMps,
      heartRate: Math.round(heartRate),
      cadence: Math.round(stint?.cadence ?? gait.cadence(effort)),
      powerW: hasPower ? Math.round(effort * athlete.ftpW) : Number.NaN,
    };
    track.samples.push(sample);
    legM += speedMps || 0;
  }
  Object.assign(progress, { atS, heartRate, distanceM: progress.distanceM + legM });
  return track;
}

/** A loop about as long as the leg will be, so that it ends near home. */
function routeFor(
  leg: Leg,
  intensity: number,
  athlete: Physiology,
  home: typeof PARK,
  random: Random,
): ReturnType<typeof loopFrom> {
  const gait = GAITS[leg.sport];
  const cruiseMps = steadySpeed(gait, intensity, athlete);
  const lengthM = Math.max(200, cruiseMps * leg.durationS * 0.97);
  return loopFrom(home, lengthM, Math.min(400, lengthM * gait.hilliness), random);
}

function effortPlan(leg: Leg, intensity: number): (second: number) => number {
  if (leg.intervals) {
    const { count, workS, restS, intensity: hard } = leg.intervals;
    const blockS = count * (workS + restS);
    const fromS = Math.max(0, Math.floor((leg.durationS - blockS) / 2));
    return (second) => {
      if (second < fromS || second >= fromS + blockS) return intensity;
      return (second - fromS) % (workS + restS) < workS ? hard : intensity * 0.8;
    };
  }
  if (leg.sport === "strength") return (second) => intensity * (second % 135 < 45 ? 1.7 : 0.65);
  return () => intensity;
}
