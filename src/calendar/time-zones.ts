import zoneAt from "@photostructure/tz-lookup";

/** About 10 km, by which the library's small map may misplace a border. */
const NEAR_DEGREES = 0.1;
const AROUND = [
  [0, 0],
  [1, 0],
  [-1, 0],
  [0, 1],
  [0, -1],
] as const;

/** The zone of a position, then any others close by. None on the open sea, where people keep the time they came with. */
export function timeZonesAround(latitude: number, longitude: number): string[] {
  const zones = AROUND.map(([north, east]) =>
    zoneAt(
      Math.max(-90, Math.min(90, latitude + north * NEAR_DEGREES)),
      Math.max(-180, Math.min(180, longitude + east * NEAR_DEGREES)),
    ),
  );
  return [...new Set(zones)].filter((zone) => !zone.startsWith("Etc/"));
}
