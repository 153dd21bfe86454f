import type { Sport } from "../vocabulary/sport.ts";

/** An easy pace, for an athlete whose own is not known. */
export const TYPICAL_SPEED_MPS: Partial<Record<Sport, number>> = {
  run: 1000 / 360,
  ride: 25 / 3.6,
  swim: 100 / 135,
  row: 500 / 150,
  ski: 10 / 3.6,
  walk: 5 / 3.6,
  hike: 4 / 3.6,
};
