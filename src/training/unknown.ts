import { addDays, type DateRange } from "./dates.ts";

/** Why Lapwing could not have heard of a workout, the most telling first. */
export const UNKNOWN_REASONS = [
  "revoked",
  "paused",
  "disconnected",
  "erased",
  "downtime",
  "providerTrouble",
  "stuck",
  "withheld",
  "beforeConnection",
] as const;
export type UnknownReason = (typeof UNKNOWN_REASONS)[number];

/** Days that may have had workouts of which nothing has arrived. An open end runs to today. */
export interface UnknownDays extends DateRange<string | null> {
  reason: UnknownReason;
}

/** Null for a day that is known. */
export function whyUnknown(date: string, unknown: readonly UnknownDays[]): UnknownReason | null {
  const over = unknown.filter(({ from, to }) => (from ?? date) <= date && date <= (to ?? date));
  return UNKNOWN_REASONS.find((reason) => over.some((days) => days.reason === reason)) ?? null;
}

/** What is left of `days` once the `known` ranges are taken out. */
export function without<Days extends DateRange<string | null>>(
  days: Days,
  known: readonly DateRange<string | null>[],
): Days[] {
  const isEmpty = ({ from, to }: DateRange<string | null>): boolean => from !== null && to !== null && from > to;
  const cut = (rest: Days, { from, to }: DateRange<string | null>): Days[] => {
    if (isEmpty({ from, to: rest.to }) || isEmpty({ from: rest.from, to })) return [rest];
    const before = from === null ? [] : [{ ...rest, to: addDays(from, -1) }];
    const after = to === null ? [] : [{ ...rest, from: addDays(to, 1) }];
    return [...before, ...after].filter((part) => !isEmpty(part));
  };
  return known
    .filter((range) => !isEmpty(range))
    .reduce((left, range) => left.flatMap((rest) => cut(rest, range)), [days]);
}
