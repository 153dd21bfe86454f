import type { z } from "zod";
import { byAthlete, inSlices } from "../../athletes/by-athlete.ts";
import type { KnownDays } from "../../connections/known-days.ts";
import { startBreathing } from "../../formats/breathe.ts";
import type { Queries } from "../../platform/db/database.ts";
import { isIn, prepared } from "../../platform/db/prepared.ts";
import { answersOf, checkInsOf } from "../../recovery/check-ins/read.ts";
import { type CheckInView, JudgedCheckIn, judgedAgainst } from "../../recovery/check-ins/view.ts";
import { daysOf, RecoveryDay } from "../../recovery/days.ts";
import { seriesOf } from "../../recovery/series.ts";
import { choicesOf, type Looker, sightBy } from "../../recovery/sight.ts";
import { addDays, type DateRange } from "../../training/dates.ts";
import { LOOKBACK_DAYS, WEEK_DAYS } from "../../training/recovery/normal.ts";
import { USUAL_DAYS } from "../../training/recovery/usual.ts";
import type { Measure, Method } from "../../vocabulary/recovery.ts";

/** An athlete's recovery as it stands on their own today. */
export const MorningView = RecoveryDay.pick({ sleepS: true, hrv: true, resting: true }).extend({
  checkIn: JudgedCheckIn.nullable().describe("The latest of the past 7 days."),
});
type MorningView = z.infer<typeof MorningView>;

/** Without what is usual for the check-in, which takes four more weeks of them. */
export type Morning = Omit<MorningView, "checkIn"> & { checkIn: CheckInView | null };

const JUDGED: Measure[] = ["hrvRmssdMs", "hrvSdnnMs", "restingHr"];

/** Five weeks of what has a baseline, and of sleep only last night. */
const readNights = prepared((db, { ids, from, to, sleepFrom }: { ids: string[]; sleepFrom: string } & DateRange) =>
  db
    .selectFrom("readings")
    .select(["athleteId", "date", "source", "measure", "method", "value"])
    .where(isIn(db, "athleteId", ids))
    .where("date", ">=", from)
    .where("date", "<=", to)
    .where("stands", "=", 1)
    .where((eb) => eb("measure", "in", JUDGED).or(eb("measure", "=", "sleepS").and("date", ">=", sleepFrom)))
    .$narrowType<{ measure: Measure; method: Method }>(),
);

/**
 * By athlete, for those whose recovery the viewer sees. It takes the same queries for any number up to 500, and none
 * if no one has it on.
 */
export async function morningsOf(db: Queries, viewer: Looker, everyone: KnownDays[]): Promise<Map<string, Morning>> {
  const todays = new Map(
    everyone.flatMap(({ athlete, today }) => (athlete.recovery === "off" ? [] : [[athlete.id, today]])),
  );
  const seen = (await choicesOf(db, [...todays.keys()])).filter((athlete) => sightBy(viewer, athlete) !== "nothing");
  const mornings = new Map<string, Morning>();
  if (seen.length === 0) return mornings;

  const ids = seen.map(({ id }) => id);
  const dates = [...todays.values()].sort();
  const [first = "", to = ""] = [dates[0], dates.at(-1)];
  const range = { from: addDays(first, -LOOKBACK_DAYS), to };
  const nights = await inSlices(ids, (ids) => readNights(db, { ids, ...range, sleepFrom: first }));
  const checkIns = byAthlete(await checkInsOf(db, ids, { from: addDays(first, 1 - WEEK_DAYS), to }));
  const breathe = startBreathing();

  for (const athlete of seen) {
    await breathe();
    const today = todays.get(athlete.id) ?? to;
    const { sleepS, hrv, resting } = daysOf(seriesOf(nights(athlete.id), athlete, sightBy(viewer, athlete)))(today);
    const weekAgo = addDays(today, -WEEK_DAYS);
    const checkIn = checkIns(athlete.id).findLast(({ date }) => date <= today && date > weekAgo) ?? null;
    mornings.set(athlete.id, { sleepS, hrv, resting, checkIn });
  }
  return mornings;
}

/** Gives any of these mornings with its check-in beside what is usual. */
export async function morningViewsOf(
  db: Queries,
  mornings: (Morning | null)[],
): Promise<(morning: Morning) => MorningView> {
  const checkIns = mornings.flatMap((morning) => morning?.checkIn ?? []);
  const dates = checkIns.map(({ date }) => date).sort();
  const ids = checkIns.map(({ athleteId }) => athleteId);
  const range = { from: addDays(dates[0] ?? "", -USUAL_DAYS), to: dates.at(-1) ?? "" };
  const answers = ids.length === 0 ? () => [] : await inSlices(ids, (ids) => answersOf(db, { ids, ...range }));
  return ({ sleepS, hrv, resting, checkIn }) => ({
    sleepS,
    hrv,
    resting,
    checkIn: checkIn && judgedAgainst(answers(checkIn.athleteId))(checkIn),
  });
}
