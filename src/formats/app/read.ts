import { CHANNELS, type Channel, type Instant, type Span, type Workout } from "../../vocabulary/workout.ts";
import { startBreathing } from "../breathe.ts";
import type { DraftLeg, Stated } from "../draft.ts";
import { settleWorkout } from "../legs/settle.ts";
import { LIMITS, limitCount } from "../limits.ts";
import { columnOf, inOrder, type Samples } from "../samples.ts";
import { type AppWorkout, summaryOf } from "./workout.ts";

type Table = { timeS: number[] } & { [Name in Channel]?: (number | null)[] | null };

const TOTALS = [
  ...(["elapsedS", "activeS", "distanceM", "ascentM", "descentM"] as const),
  ...(["avgHr", "maxHr", "avgPowerW", "avgCadence", "calories"] as const),
];

/** Reads what an app sent, which was checked before it was archived, and judges it by the same rules as a file. */
export async function readAppWorkout(bytes: Uint8Array): Promise<Workout> {
  const breathe = startBreathing();
  const sent: AppWorkout = JSON.parse(new TextDecoder().decode(bytes));
  const { name, device, utcOffsetS, sport, kind, indoor, startTime, movingS, weightedPowerW } = summaryOf(sent);
  const at = (seconds: number): Instant => startTime + Math.round(seconds * 1000);
  const samples = await inOrder(samplesOf([sent.samples ?? [], sent.route ?? []].flat(), at), breathe);
  const leg: DraftLeg = {
    sport,
    kind,
    indoor,
    stated: { ...statedIn(sent), startTime },
    movingS: movingS ?? undefined,
    weightedPowerW: weightedPowerW ?? undefined,
    samples,
    timer: timerOf(sent, at, samples),
    laps: (sent.laps ?? []).map((lap) => ({
      ...statedIn(lap),
      startTime: typeof lap.startS === "number" ? at(lap.startS) : undefined,
    })),
    lengths: [],
  };
  const settings = { maxHr: null, restHr: null, thresholdHr: null, ftpW: null };
  return settleWorkout(
    { format: "json", damaged: false, warnings: [], name, device, utcOffsetS, settings, legs: [leg] },
    breathe,
  );
}

function statedIn(totals: Pick<AppWorkout, (typeof TOTALS)[number]>): Stated {
  return Object.fromEntries(TOTALS.map((name) => [name, totals[name] || undefined]));
}

/** One table after the other. Sorting then merges the rows of one instant. */
function samplesOf(tables: Table[], at: (seconds: number) => Instant): Samples {
  const time = Float64Array.from(
    tables.flatMap(({ timeS }) => timeS),
    at,
  );
  limitCount(time.length, LIMITS.samples, "samples");
  const samples: Samples = { time, columns: new Map() };
  let firstRow = 0;
  for (const table of tables) {
    for (const channel of CHANNELS) {
      const values = table[channel]?.map((value) => value ?? Number.NaN);
      if (values) columnOf(samples, channel).set(values, firstRow);
    }
    firstRow += table.timeS.length;
  }
  return samples;
}

/** What lies between the pauses. With none stated, they are found from the samples. */
function timerOf(
  { pauses, elapsedS, activeS }: AppWorkout,
  at: (seconds: number) => Instant,
  { time }: Samples,
): Span[] {
  if (!pauses?.length) return [];
  const timer: Span[] = [];
  let [from, pausedS] = [at(0), 0];
  for (const { startS, endS } of pauses.toSorted((a, b) => a.startS - b.startS)) {
    if (at(startS) > from) timer.push([from, at(startS)]);
    from = Math.max(from, at(endS));
    pausedS += endS - startS;
  }
  const end = Math.max(at(elapsedS || (activeS ?? 0) + pausedS), time.at(-1) ?? 0);
  return end > from ? [...timer, [from, end]] : timer;
}
