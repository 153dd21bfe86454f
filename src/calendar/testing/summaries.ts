import type { Summary } from "../../vocabulary/workout.ts";
import { BLANK_SUMMARY } from "../by-hand.ts";
import type { Parts } from "../recording.ts";

/** What a provider holds for a workout whose file has not come. */
export function summaryParts(given: Partial<Summary>): Parts {
  return { summary: { summary: { ...BLANK_SUMMARY, ...given }, edited: false } };
}
