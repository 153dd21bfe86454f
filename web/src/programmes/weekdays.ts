import { addDays } from "../format/days.ts";
import type { Format } from "../format/format.ts";

export const WEEKDAYS = [1, 2, 3, 4, 5, 6, 7];
const A_MONDAY = "2024-01-01";

/** A programme has no dates. It is shown with day 1 on its `firstWeekday`. */
export function weekdayName(day: number, firstWeekday: number, format: Format): string {
  return format.day(addDays(A_MONDAY, day + firstWeekday - 2), "weekday");
}
