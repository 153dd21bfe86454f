import { refusalsOf } from "../platform/refusal.ts";

export const recoveryRefusal = refusalsOf({
  recoveryOff: ["conflict", "Recovery is off for this athlete. Set `recovery` to `private` or `shared` first."],
  recoveryNotShared: ["forbidden", "This athlete does not share their recovery."],
  recoveryIsOwn: [
    "forbidden",
    "Only the athlete can do this, or an app for a user of its own who has no account here.",
  ],
  notEntrySource: [
    "invalid",
    "Must be `manual`, or your app's own word of lowercase letters, digits, - and _, and not a provider's name",
    "source",
  ],
  badRecoveryRange: [
    "invalid",
    ({ mostDays }: { mostDays: number }) => `Must be no later than \`to\`, and within ${mostDays} days of it`,
    "from",
  ],
  noAnswer: ["invalid", "Give at least one of sleep, fatigue, stress, soreness and pain."],
  noReading: ["invalid", "Give at least one of sleepS, hrvRmssdMs, hrvSdnnMs, restingHr and weightKg."],
  impossibleReading: [
    "invalid",
    ({ least, most }: { least: number; most: number }) => `Must be from ${least} to ${most}, or 0 for no reading`,
  ],
});
