import type { Sport } from "./terms.ts";

export const MESSAGE = {
  fileId: 0,
  deviceSettings: 2,
  userProfile: 3,
  session: 18,
  lap: 19,
  record: 20,
  event: 21,
  deviceInfo: 23,
  workout: 26,
  workoutStep: 27,
  activity: 34,
  trainingFile: 72,
  beatIntervals: 78,
  gpsMetadata: 160,
  fieldDescription: 206,
  developer: 207,
  timeInZone: 216,
};

/** In the order of their codes. */
export const STEP_INTENSITIES = ["active", "rest", "warmup", "cooldown"] as const;

export const STEP_TARGETS = {
  speed: { code: 0, scale: 1000, offset: 0 },
  heartRate: { code: 1, scale: 1, offset: 100 },
  cadence: { code: 3, scale: 1, offset: 0 },
  power: { code: 4, scale: 1, offset: 1000 },
};

/** FIT counts seconds from the last midnight of 1989. */
export const FIT_EPOCH_MS = Date.UTC(1989, 11, 31);

export const SEMICIRCLES_PER_DEGREE = 2 ** 31 / 180;

export const FIT_SPORTS: Record<Sport, { sport: number; outdoors: number; indoors: number }> = {
  other: { sport: 0, outdoors: 0, indoors: 0 },
  run: { sport: 1, outdoors: 0, indoors: 1 },
  ride: { sport: 2, outdoors: 7, indoors: 6 },
  transition: { sport: 3, outdoors: 0, indoors: 0 },
  swim: { sport: 5, outdoors: 18, indoors: 17 },
  strength: { sport: 10, outdoors: 20, indoors: 20 },
  walk: { sport: 11, outdoors: 0, indoors: 27 },
};
