const POINTS = 48;
const SIDE = 100;
/** About 50 m. Anything smaller is a receiver wandering on the spot. */
const SMALLEST_DEGREES = 0.00045;

/**
 * A route's shape for a list, as the `points` of an SVG polyline in a square of 100 with north up. It holds no
 * position and no scale, so it can travel in events and webhooks without telling where someone lives.
 */
export function outlineOf(latitude: ArrayLike<number>, longitude: ArrayLike<number>): string | null {
  const fixes: [east: number, south: number][] = [];
  let origin: number | undefined;
  for (let point = 0, row = 0; point < POINTS; point++, row++) {
    row = Math.max(row, Math.round((point * (latitude.length - 1)) / (POINTS - 1)));
    while (Number.isNaN(latitude[row])) row++;
    const [lat, lon] = [latitude[row], longitude[row]];
    if (lat === undefined || lon === undefined) break;
    origin ??= lon;
    const eastOfOrigin = ((lon - origin + 540) % 360) - 180;
    fixes.push([eastOfOrigin * Math.cos((lat * Math.PI) / 180), -lat]);
  }
  const [xs, ys] = [fixes.map(([x]) => x), fixes.map(([, y]) => y)];
  const size = Math.max(Math.max(...xs) - Math.min(...xs), Math.max(...ys) - Math.min(...ys));
  if (!(size >= SMALLEST_DEGREES)) return null;
  const centred = (values: number[]): number[] => {
    const middle = (Math.min(...values) + Math.max(...values)) / 2;
    return values.map((value) => Math.round(SIDE * (0.5 + (value - middle) / size)));
  };
  const down = centred(ys);
  return centred(xs)
    .map((x, index) => `${x},${down[index]}`)
    .join(" ");
}
