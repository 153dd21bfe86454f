import { startOf, type WorkoutNotice } from "../vocabulary/notice.ts";
import { DAY_MS, type Period } from "./time.ts";

/** How much further back to look in a list that goes by start time: a watch may be synced days after a workout. */
export const LATE_UPLOAD_MS = 7 * DAY_MS;

/** No provider promises an order. */
export function newestFirst(notices: WorkoutNotice[]): WorkoutNotice[] {
  return notices.toSorted((a, b) => (startOf(b) ?? 0) - (startOf(a) ?? 0));
}

/** A workout whose start is unknown is kept: one too many does less harm than one lost. */
export function beganIn({ from, to }: Period): (notice: WorkoutNotice) => boolean {
  return (notice) => {
    const start = startOf(notice);
    return start === null || (start >= from && start < to);
  };
}
