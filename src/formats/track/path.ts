const EARTH_RADIUS_M = 6_371_008.8;
const RADIANS = Math.PI / 180;

/**
 * The samples that say where the athlete was, as points in metres from the Earth's centre, which can be subtracted and
 * averaged anywhere on the globe. An odometer gives a path too: a straight line.
 */
export interface Path {
  /** Each point's row among the leg's samples. */
  rows: Int32Array;
  timeS: Float64Array;
  /** Three numbers for each point. */
  xyz: Float64Array;
}

export function pathOfFixes(timeS: Float64Array, latitude: Float64Array, longitude: Float64Array): Path {
  const path = blankPath(timeS, latitude);
  for (let point = 0; point < path.rows.length; point++) {
    const row = path.rows[point] ?? 0;
    const lat = (latitude[row] ?? 0) * RADIANS;
    const lon = (longitude[row] ?? 0) * RADIANS;
    const fromAxisM = EARTH_RADIUS_M * Math.cos(lat);
    path.xyz[3 * point] = fromAxisM * Math.cos(lon);
    path.xyz[3 * point + 1] = fromAxisM * Math.sin(lon);
    path.xyz[3 * point + 2] = EARTH_RADIUS_M * Math.sin(lat);
  }
  return path;
}

export function pathOfOdometer(timeS: Float64Array, distanceM: Float64Array): Path {
  const path = blankPath(timeS, distanceM);
  for (let point = 0; point < path.rows.length; point++) path.xyz[3 * point] = distanceM[path.rows[point] ?? 0] ?? 0;
  return path;
}

function blankPath(allTimesS: Float64Array, values: Float64Array): Path {
  const rows = new Int32Array(values.length);
  const timeS = new Float64Array(values.length);
  let count = 0;
  for (let row = 0; row < values.length; row++) {
    if (Number.isNaN(values[row])) continue;
    rows[count] = row;
    timeS[count++] = allTimesS[row] ?? 0;
  }
  return { rows: rows.subarray(0, count), timeS: timeS.subarray(0, count), xyz: new Float64Array(3 * count) };
}

export function metresBetween({ xyz }: Path, from: number, to: number): number {
  const dx = (xyz[3 * to] ?? 0) - (xyz[3 * from] ?? 0);
  const dy = (xyz[3 * to + 1] ?? 0) - (xyz[3 * from + 1] ?? 0);
  const dz = (xyz[3 * to + 2] ?? 0) - (xyz[3 * from + 2] ?? 0);
  return Math.sqrt(dx * dx + dy * dy + dz * dz);
}

export function secondsBetween({ timeS }: Pick<Path, "timeS">, from: number, to: number): number {
  return (timeS[to] ?? 0) - (timeS[from] ?? 0);
}

/** The metres from the point before to each point. */
export function stepsAlong(path: Path): Float64Array {
  const stepM = new Float64Array(path.rows.length);
  for (let point = 1; point < stepM.length; point++) stepM[point] = metresBetween(path, point - 1, point);
  return stepM;
}

export function lengthOf(stepM: Float64Array): number {
  let metres = 0;
  for (let point = 0; point < stepM.length; point++) metres += stepM[point] ?? 0;
  return metres;
}

/** Good over a few hundred kilometres, and NaN where either row has no position. */
export function metresApart(latitude: Float64Array, longitude: Float64Array, from: number, to: number): number {
  const lat = latitude[from] ?? Number.NaN;
  const lon = longitude[from] ?? Number.NaN;
  const east = ((((longitude[to] ?? Number.NaN) - lon + 540) % 360) - 180) * Math.cos(lat * RADIANS);
  return Math.hypot((latitude[to] ?? Number.NaN) - lat, east) * RADIANS * EARTH_RADIUS_M;
}

/** The value that `share` of them lie below, or 0 if there are none. */
export function quantile(values: ArrayLike<number>, share: number): number {
  return new Float64Array(values).sort()[Math.floor(values.length * share)] ?? 0;
}
