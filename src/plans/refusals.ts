import { general, refusalsOf } from "../platform/refusal.ts";

export const planRefusal = refusalsOf({
  tooManyCopied: general(
    "tooLarge",
    ({ most }: { most: number }) => `That is over ${most} plans. Copy for fewer athletes at a time`,
    "athleteIds",
  ),
  dayFull: general(
    "conflict",
    ({ most, date }: { most: number; date: string }) => `An athlete may have at most ${most} plans on ${date}`,
    "date",
  ),
  notTheirActivity: general("notFound", "This athlete has no such activity", "activityId"),
});
