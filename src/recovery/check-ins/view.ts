import { z } from "zod";
import { lineOfText } from "../../athletes/athletes.ts";
import type { Tables } from "../../platform/db/schema/tables.ts";
import { usualsOf } from "../../training/recovery/usual.ts";
import { BODY_PARTS, type CheckInItem, SIDES, WORST_ANSWER } from "../../vocabulary/check-in.ts";

function forEachItem<Value>(make: (item: CheckInItem) => Value): Record<CheckInItem, Value> {
  return { sleep: make("sleep"), fatigue: make("fatigue"), stress: make("stress"), soreness: make("soreness") };
}

const Answer = z.int().min(1).max(WORST_ANSWER).describe("1 is the best, and 5 the worst.");

export const CheckInInput = z.strictObject({
  ...forEachItem(() => Answer.nullish()),
  pain: z
    .strictObject({
      where: z.array(z.enum(BODY_PARTS)).min(1).max(BODY_PARTS.length),
      side: z.enum(SIDES).nullish(),
      note: lineOfText(200).nullish(),
    })
    .nullish()
    .describe("Only if something hurts."),
});
export type CheckInInput = z.infer<typeof CheckInInput>;

export const Pain = z
  .object({ where: z.array(z.enum(BODY_PARTS)), side: z.enum(SIDES).nullable(), note: z.string().nullable() })
  .meta({ id: "Pain" });
export type Pain = z.infer<typeof Pain>;

export const CheckInView = z.object({
  id: z.string(),
  athleteId: z.string(),
  date: z.iso.date(),
  ...forEachItem(() => Answer.nullable()),
  pain: Pain.nullable(),
});
export type CheckInView = z.infer<typeof CheckInView>;

export function checkInView(row: Tables["checkIns"]): CheckInView {
  return { ...row, pain: row.pain === null ? null : JSON.parse(row.pain) };
}

const Usual = z.object({ low: z.int(), high: z.int(), state: z.enum(["better", "usual", "worse"]) }).meta({
  id: "UsualAnswers",
  description: "The middle eight tenths of the athlete's answers in the 28 days before, given at least 7.",
});

export const JudgedCheckIn = CheckInView.extend({ usual: z.object(forEachItem(() => Usual.nullable())) }).meta({
  id: "JudgedCheckIn",
});
export type JudgedCheckIn = z.infer<typeof JudgedCheckIn>;

/** Gives a date's check-in beside what is usual. `checkIns` are one athlete's, from four weeks before the first date. */
export function judgedAmong(checkIns: CheckInView[]): (date: string) => JudgedCheckIn | null {
  const byDate = new Map(checkIns.map((checkIn) => [checkIn.date, checkIn]));
  const judged = judgedAgainst(checkIns);
  return (date) => {
    const checkIn = byDate.get(date);
    return checkIn ? judged(checkIn) : null;
  };
}

export function judgedAgainst(
  answers: Pick<CheckInView, "date" | CheckInItem>[],
): (checkIn: CheckInView) => JudgedCheckIn {
  const usuals = forEachItem((item) => usualsOf(answers.map((one) => ({ date: one.date, value: one[item] }))));
  return (checkIn) => {
    const { date } = checkIn;
    const usual = forEachItem((item) => (checkIn[item] === null ? null : usuals[item]({ date, value: checkIn[item] })));
    return { ...checkIn, usual };
  };
}
