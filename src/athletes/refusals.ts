import { general, refusalsOf } from "../platform/refusal.ts";

function beside(other: string): (entered: { bpm: number; date: string }) => string {
  return ({ bpm, date }) => `Must be ${other} of ${bpm} entered for ${date}`;
}

export const athleteRefusal = refusalsOf({
  noSuchAthlete: general("notFound", "There is no such athlete"),
  externalIdTaken: general("conflict", "Another athlete has this id", "externalId"),
  bornInFuture: general("invalid", "Must not be in the future", "birthYear"),
  notTimeZone: general("invalid", "Must be an IANA time zone, such as Europe/Madrid"),
  dateOutOfRange: general("invalid", ({ from, to }: { from: string; to: string }) => `Must be from ${from} to ${to}`),
  endsBeforeStart: general("invalid", "Must not be before startDate", "endDate"),
  noThreshold: general("invalid", "Give at least one threshold"),
  restAboveMax: general("invalid", "Must be below maxHr", "restHr"),
  thresholdNotBetween: general("invalid", "Must be between restHr and maxHr", "thresholdHr"),
  mustBeUnderMax: general("invalid", beside("below the maxHr")),
  mustBeUnderThreshold: general("invalid", beside("below the thresholdHr")),
  mustExceedThreshold: general("invalid", beside("above the thresholdHr")),
  mustExceedRest: general("invalid", beside("above the restHr")),
});
