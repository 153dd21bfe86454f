export const SPORTS = [
  "run",
  "ride",
  "swim",
  "walk",
  "hike",
  "row",
  "ski",
  "strength",
  "yoga",
  "transition",
  "other",
] as const;

/** A family: trail and treadmill are both `run`. `other` also stands for a sport that the source did not name. */
export type Sport = (typeof SPORTS)[number];
