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
  tooManyRaces: [
    "conflict",
    ({ most, date }: { most: number; date: string }) => `An athlete may have at most ${most} races on ${date}`,
    "date",
  ],
  tooManyMarks: [
    "conflict",
    ({ most, date }: { most: number; date: string }) => `At most ${most} of an athlete's marks may start on ${date}`,
    "startDate",
  ],
  markTooLong: ["invalid", ({ most }: { most: number }) => `A mark may last at most ${most} days`, "endDate"],
  emptyNote: ["invalid", "A note needs some text", "text"],
  workoutTooBig: [
    "invalid",
    ({ written, done, count, depth }: Record<"written" | "done" | "count" | "depth", number>) =>
      `A workout may have ${written} steps, and ${done} with repetitions. A repeat may run ${count} times, and lie ${depth} deep`,
    "workout",
  ],
  planIdTaken: ["conflict", "Another of the athlete's plans has this id", "externalId"],
  noSteps: ["invalid", "Write at least one step, such as 30 min easy", "workout"],
  textAndSteps: ["invalid", "These steps are not those of the text. Give workout or steps, not both", "steps"],
  followsFromSteps: ["invalid", "This follows from the plan's steps. Change those, or set workout to null"],
  libraryFull: [
    "conflict",
    ({ most }: { most: number }) => `A library holds at most ${most} workouts. Delete some first.`,
  ],
  tooManyChanged: [
    "tooLarge",
    ({ most }: { most: number }) => `That is over ${most} plans. Do it for fewer athletes, or a part at a time.`,
  ],
  tooManyProgrammes: [
    "conflict",
    ({ most }: { most: number }) => `You may have at most ${most} programmes. Delete some first.`,
  ],
  programmeDayFull: [
    "invalid",
    ({ most, day }: { most: number; day: number }) => `Day ${day} may have at most ${most} plans`,
    "plans",
  ],
  endsTooSoon: [
    "invalid",
    ({ day }: { day: number }) => `The programme has an entry on day ${day}, so it cannot end before that`,
    "days",
  ],
  programmeChanged: ["conflict", "The programme was changed meanwhile. Look at it again, and repeat your change."],
  undoLaterFirst: ["conflict", "The programme has been changed since. Undo the later changes first."],
  startOrEnd: ["invalid", "Give either a start date or an end date", "startDate"],
  nobodyToAssign: ["invalid", "Choose at least one athlete, or a group that has some", "athleteIds"],
  blockBackwards: ["invalid", "The last day must not be before the first", "to"],
  blockTooLong: [
    "invalid",
    ({ days, plans }: { days: number; plans: number }) =>
      `A programme may have at most ${days} days and ${plans} plans`,
    "to",
  ],
  nothingPlanned: ["invalid", "The athlete has no plans between these dates", "from"],
  noWorkoutFile: ["invalid", "Send at least one file, as multipart/form-data."],
  tooManyWorkoutFiles: [
    "tooLarge",
    ({ most }: { most: number }) => `Only the first ${most} files were read. Send the rest separately.`,
  ],
  notTheirActivity: general("notFound", "This athlete has no such activity", "activityId"),
});
