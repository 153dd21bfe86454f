/** Hooper's four items. Each is answered from 1, the best, to 5, the worst, and they are never added up. */
export const CHECK_IN_ITEMS = ["sleep", "fatigue", "stress", "soreness"] as const;
export type CheckInItem = (typeof CHECK_IN_ITEMS)[number];

export const WORST_ANSWER = 5;

/** From the ground up, since that is where most of an endurance athlete's pains are. */
export const BODY_PARTS = [
  "foot",
  "ankle",
  "achilles",
  "calf",
  "shin",
  "knee",
  "hamstring",
  "thigh",
  "hip",
  "back",
  "chest",
  "shoulder",
  "arm",
  "neck",
  "head",
  "other",
] as const;

export const SIDES = ["left", "right", "both"] as const;
