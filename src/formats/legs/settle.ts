import {
  type Instant,
  NO_REMARKS,
  type RecordedLeg,
  type Span,
  type Totals,
  type Workout,
} from "../../vocabulary/workout.ts";
import type { Breathe } from "../breathe.ts";
import type { Draft, DraftLeg, Stated } from "../draft.ts";
import { UnreadableFile } from "../errors.ts";
import { outlineOf } from "../outline.ts";
import { indexFrom } from "../samples.ts";
import { type Stretch, settleMeasures, within } from "./measures.ts";
import { clip, secondsIn, sharedMs } from "./spans.ts";
import { type Odometer, RANGES, takeStreams } from "./streams.ts";
import { settleTiming } from "./timing.ts";

const LABELS: Record<keyof Totals, string> = {
  startTime: "start time",
  elapsedS: "elapsed time",
  activeS: "active time",
  distanceM: "distance",
  ascentM: "ascent",
  descentM: "descent",
  avgCadence: "average cadence",
  calories: "calories",
  avgHr: "average heart rate",
  maxHr: "maximum heart rate",
  avgPowerW: "average power",
};

const TOTALS = Object.keys(LABELS) as (keyof Totals)[];

/** Checks what a file says against what it recorded. The rules are the same for every format. */
export async function settleWorkout(draft: Draft, breathe: Breathe): Promise<Workout> {
  const odometer = { readingM: 0 };
  const legs: RecordedLeg[] = [];
  const warnings = [...draft.warnings];
  for (const drafted of draft.legs) {
    const leg = await settleLeg(drafted, odometer, breathe);
    if (!leg) continue;
    legs.push(leg);
    const where = draft.legs.length > 1 ? `Leg ${legs.length} (${leg.sport}): ` : "";
    warnings.push(...explainDerived(leg, drafted.stated).map((warning) => where + warning));
  }
  if (legs.length === 0) {
    throw draft.damaged
      ? new UnreadableFile("corrupt", `${draft.warnings[0]} No workout could be recovered from it.`)
      : new UnreadableFile(
          "not-a-workout",
          "The file records no stretch of time: it is a route or empty, not a workout.",
        );
  }
  // A FIT file has one series of samples, so its legs cannot repeat each other's.
  const distinct = draft.format === "fit" ? legs : await withoutRepeats(legs, breathe);
  if (distinct.length < legs.length) warnings.push("The file holds the same stretch of time twice. It counts once.");
  return { ...NO_REMARKS, ...draft, warnings, legs: distinct.sort((a, b) => a.startTime - b.startTime) };
}

/** A handheld keeps a saved track beside its log, and merged files repeat themselves. The longer, then richer, stays. */
async function withoutRepeats(legs: RecordedLeg[], breathe: Breathe): Promise<RecordedLeg[]> {
  const channels = (leg: RecordedLeg): number => Object.keys(leg.streams).length;
  const kept: RecordedLeg[] = [];
  for (const leg of legs.toSorted((a, b) => b.activeS - a.activeS || channels(b) - channels(a))) {
    const mostMs = 0.9 * sharedMs(leg.spans, leg.spans);
    const repeats = (other: RecordedLeg): boolean =>
      leg.streams.timeS.length > 0 && other.streams.timeS.length > 0 && sharedMs(leg.spans, other.spans) >= mostMs;
    if (!kept.some(repeats)) kept.push(leg);
    await breathe();
  }
  return kept;
}

async function settleLeg(draft: DraftLeg, odometer: Odometer, breathe: Breathe): Promise<RecordedLeg | null> {
  await breathe();
  const timing = settleTiming(draft);
  if (!timing) return null;
  const { startTime, elapsedS, activeS, spans } = timing;
  const streams = await takeStreams(draft, timing, odometer, breathe);
  await breathe();
  const whole: Stretch = {
    streams,
    elapsedS,
    spansS: spans.map(([from, to]): Span => [(from - startTime) / 1000, (to - startTime) / 1000]),
    climbs: draft.sport !== "swim" && (streams.latitude !== undefined || (!draft.indoor && !!streams.distanceM)),
  };
  const totals = { startTime, elapsedS, activeS, spans, ...settleMeasures(draft.stated, whole) };
  const laps = await settleLaps(draft.laps, startTime, whole, breathe);
  totals.distanceM ??= distanceOf(draft.lengths) ?? distanceOf(laps);
  return {
    sport: draft.sport,
    kind: draft.kind,
    sportInferred: false,
    indoor: draft.indoor,
    movingS: within(draft.movingS, 1, activeS),
    outline: streams.latitude && streams.longitude ? outlineOf(streams.latitude, streams.longitude) : null,
    ...totals,
    weightedPowerW: within(draft.weightedPowerW, 1, RANGES.powerW[1]),
    streams,
    laps,
    lengths: draft.lengths,
    derived: TOTALS.filter((key) => totals[key] !== null && totals[key] !== draft.stated[key]),
  };
}

function distanceOf(parts: { distanceM: number | null }[]): number | null {
  return parts.reduce((sum, part) => sum + (part.distanceM ?? 0), 0) || null;
}

async function settleLaps(stated: Stated[], legStart: Instant, leg: Stretch, breathe: Breathe): Promise<Totals[]> {
  const timed = placeLaps(stated, legStart, leg.elapsedS);
  const spanEndsS = leg.spansS.map(([, to]) => to);
  const laps: Totals[] = [];
  for (const [index, { lap, fromS }] of timed.entries()) {
    const toS = timed[index + 1]?.fromS ?? leg.elapsedS;
    const nearby = leg.spansS.slice(indexFrom(spanEndsS, fromS), indexFrom(spanEndsS, toS) + 1);
    const spansS = clip(nearby, [fromS, toS]);
    const activeS = within(lap.activeS, 0, toS - fromS + 5) ?? secondsIn(spansS) * 1000;
    const elapsedS = within(lap.elapsedS, activeS, leg.elapsedS + 5) ?? Math.max(activeS, toS - fromS);
    const measures = settleMeasures(lap, { streams: leg.streams, elapsedS, spansS, climbs: leg.climbs });
    laps.push({ startTime: legStart + Math.round(fromS * 1000), elapsedS, activeS, ...measures });
    if (index % 8 === 0) await breathe();
  }
  return laps;
}

/** At their stated starts or, where a device gives most of them the same one or one outside the leg, end to end. */
function placeLaps(laps: Stated[], legStart: Instant, elapsedS: number): { lap: Stated; fromS: number }[] {
  const isInside = ({ fromS }: { fromS: number }): boolean => fromS <= elapsedS;
  const asStated = laps
    .map((lap) => ({ lap, fromS: Math.max(0, ((lap.startTime ?? Number.NaN) - legStart) / 1000) }))
    .filter(isInside)
    .sort((a, b) => a.fromS - b.fromS);
  if (new Set(asStated.map(({ fromS }) => fromS)).size > laps.length / 2) return asStated;
  let endS = 0;
  const endToEnd = laps.map((lap) => {
    const fromS = endS;
    endS += lap.elapsedS ?? lap.activeS ?? Number.NaN;
    return { lap, fromS };
  });
  return endS <= elapsedS + laps.length + 5 ? endToEnd.filter(isInside) : asStated;
}

function explainDerived(leg: RecordedLeg, stated: Stated): string[] {
  const missing = leg.derived.filter((key) => !stated[key]).map((key) => LABELS[key]);
  const shown = (key: keyof Totals, value: number | null | undefined): string =>
    key === "startTime" ? new Date(value ?? 0).toISOString() : `${Number(value?.toFixed(2))}`;
  return [
    ...leg.derived
      .filter((key) => stated[key])
      .map(
        (key) =>
          `The stated ${LABELS[key]} (${shown(key, stated[key])}) is impossible; ${shown(key, leg[key])} is used.`,
      ),
    ...(missing.length > 0 ? [`Worked out from the samples: ${missing.join(", ")}.`] : []),
  ];
}
