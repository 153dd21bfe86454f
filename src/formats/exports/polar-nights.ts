import { Temporal } from "temporal-polyfill";
import { z } from "zod";
import { EXPORT_RANK, isPossible, type Reading } from "../../vocabulary/recovery.ts";
import { limitCount } from "../limits.ts";
import { jsonValues } from "./json.ts";
import type { Reader } from "./reader.ts";

const MOST_NIGHTS = 50_000;

const figure = z.number().catch(0);

/** An item of either file. */
const Night = z.object({
  night: z.iso.date(),
  evaluation: z.object({ asleepDuration: z.string().transform(secondsOf) }).catch({ asleepDuration: 0 }),
  meanNightlyRecoveryRmssd: figure,
  /** The mean time between beats, in ms. */
  meanNightlyRecoveryRri: figure,
});

/** Its source and methods are those of a connection to Polar, so that the two share a baseline. */
export const polarNights: Reader = {
  names: /^(sleep_result|nightly_recovery(?!_blob)).*\.json$/i,
  async *read(member, { read, withNights }) {
    if (!withNights) return;
    const nights: z.infer<typeof Night>[] = [];
    for await (const value of jsonValues(read(member), "$.*")) {
      const { data } = Night.safeParse(value);
      if (data) limitCount(nights.push(data), MOST_NIGHTS, "nights");
    }
    // An export does not say when it was made, but a newer one lists later nights.
    const rank = [EXPORT_RANK, nights.reduce((latest, { night }) => Math.max(latest, Date.parse(night)), 0)];
    const readings = nights.flatMap(({ night: date, ...night }): Reading[] => [
      { date, rank, measure: "sleepS", method: "asleep", value: night.evaluation.asleepDuration },
      { date, rank, measure: "hrvRmssdMs", method: "firstHours", value: night.meanNightlyRecoveryRmssd },
      {
        date,
        rank,
        measure: "restingHr",
        method: "firstHours",
        value: Math.round(60_000 / night.meanNightlyRecoveryRri),
      },
    ]);
    yield { source: "polar", readings: readings.filter(isPossible) };
  },
};

/** Of a duration such as `PT7H30M`. */
function secondsOf(duration: string): number {
  try {
    return Temporal.Duration.from(duration).total("seconds");
  } catch {
    return 0;
  }
}
