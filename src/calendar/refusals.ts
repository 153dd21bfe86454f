import { general, refusalsOf } from "../platform/refusal.ts";

export const calendarRefusal = refusalsOf({
  lastRecording: ["invalid", "Leave at least one recording in this activity", "recordingIds"],
  joinDeleted: ["invalid", "Restore a deleted activity before joining it", "activityId"],
  joinTooFar: ["invalid", "Must be within a day of this one", "activityId"],
  joinOther: ["invalid", "Must be another activity of the same athlete", "activityId"],
  multisport: ["invalid", "A multisport recording has a sport for each leg. Change them in legs", "sport"],
  noSuchLeg: ["invalid", "Must all be legs of this activity, counted from 0", "legs"],
  kindOfOtherSport: ["invalid", "Must be a kind of the activity's sport", "kind"],
  notTheirs: ["invalid", "Must all be activities of this athlete", "activityIds"],
  pickNotHeld: ["invalid", "Must be among this activity's recordings", "recordingId"],
  splitNotHeld: ["invalid", "Must be among this activity's recordings", "recordingIds"],
  merged: general(
    "notFound",
    ({ activityId }: { activityId: string }) => `This activity was merged into ${activityId}.`,
  ),
  notByHand: general("invalid", "Can be changed only in an activity that was entered by hand"),
  startsInFuture: general("invalid", "Must not be in the future. Plan the workout instead", "startTime"),
  startsTooEarly: general("invalid", "Must not be before 1970", "startTime"),
  tooFarForTime: general("invalid", "Is too far for that time. Give metres, and activeS in seconds", "distanceM"),
  rangeBackwards: general("invalid", "Must not be before from", "to"),
  rangeTooLong: general("invalid", ({ days }: { days: number }) => `Ask for at most ${days} days at a time`, "from"),
  unlikelyRace: general("invalid", "Must be 4 minutes to 4 hours, at a pace that a person runs", "timeS"),
  unlikelySwimTest: general("invalid", "Must be over twice time200S, at a pace that a person swims", "time400S"),
});
