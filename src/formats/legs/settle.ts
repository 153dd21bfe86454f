import type { Kind } from "../../vocabulary/sport.ts";
import { cut } from "../../vocabulary/text.ts";
import type { Warning } from "../../vocabulary/warnings.ts";
import {
  type Instant,
  type Lap,
  LONGEST,
  NO_REMARKS,
  type RecordedLeg,
  type Span,
  type Streams,
  type Totals,
  type Workout,
} from "../../vocabulary/workout.ts";
import type { Breathe } from "../breathe.ts";
import type { Draft, DraftLeg, Stated } from "../draft.ts";
import { UnreadableFile } from "../errors.ts";
import { outlineOf } from "../outline.ts";
import { indexFrom } from "../samples.ts";
import { cleanTrack } from "../track/clean.ts";
import { withoutWaiting } from "../track/idle-ends.ts";
import { inferSport } from "../track/infer-sport.ts";
import { type Stretch, settleMeasures, within } from "./measures.ts";
import { movingTime } from "./moving.ts";
import { clip, secondsIn, sharedMs } from "./spans.ts";
import { dropStuckOdometer, mendKilometresPerHour, type Odometer, RANGES, takeStreams } from "./streams.ts";
import { settleTiming, withPauses } from "./timing.ts";

/** Descent and cadence are left out: many devices state neither, which is worth no remark. */
const LABELS = {
  startTime: "start time",
  elapsedS: "elapsed time",
  activeS: "active time",
  distanceM: "distance",
  ascentM: "ascent",
  avgHr: "average heart rate",
  maxHr: "maximum heart rate",
  avgPowerW: "average power",
} satisfies Partial<Record<keyof Totals, string>>;

const TOTALS = Object.keys(LABELS) as (keyof typeof LABELS)[];
const MOST_WARNINGS = 30;

/** Checks what a file says against what it recorded. The rules are the same for every format. */
export async function settleWorkout(draft: Draft, breathe: Breathe): Promise<Workout> {
  const odometer = { readingM: 0 };
  const legs: RecordedLeg[] = [];
  const warnings = [...draft.warnings];
  for (const drafted of withoutWaiting(draft.legs)) {
    const leg = await settleLeg(drafted, odometer, breathe);
    if (!leg) continue;
    legs.push(leg);
    const where = draft.legs.length > 1 ? `Leg ${legs.length} (${leg.sport}): ` : "";
    warnings.push(...explainDerived(leg, drafted.stated).map((warning): Warning => `${where}${warning}`));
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
  return {
    ...NO_REMARKS,
    ...draft,
    name: bounded(draft.name, LONGEST.name),
    device: bounded(draft.device, LONGEST.name),
    description: bounded(draft.description, LONGEST.description),
    warnings: warnings.slice(0, MOST_WARNINGS),
    legs: distinct.sort((a, b) => a.startTime - b.startTime),
  };
}

function bounded(text: string | null | undefined, most: number): string | null {
  return cut(text?.trim().normalize() ?? "", most) || null;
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
  const byClock = settleTiming(draft);
  if (!byClock) return null;
  const { startTime } = byClock;
  const inSeconds = (spans: Span[]): Span[] =>
    Array.from(spans, ([from, to]) => [(from - startTime) / 1000, (to - startTime) / 1000]);
  const streams = await takeStreams(draft, byClock, odometer, breathe);
  const stated = { ...draft.stated, distanceM: dropStuckOdometer(streams, draft.stated.distanceM) };

  const states = { time: byClock.timed, ascent: stated.ascentM !== undefined };
  const { pausesS, jumpsS, noise } = await cleanTrack(
    { sport: draft.sport, streams, timerS: inSeconds(draft.timer), states },
    breathe,
  );
  mendKilometresPerHour(streams);
  const { elapsedS, activeS, spans } = withPauses(byClock, draft.timer, pausesS);
  await breathe();

  const { latitude, longitude } = streams;
  const travels = draft.sport !== "swim" && (latitude !== undefined || (!draft.indoor && !!streams.distanceM));
  const whole: Stretch = { streams, elapsedS, spansS: inSeconds(spans), climbs: travels };
  const totals = { startTime, elapsedS, activeS, spans, ...settleMeasures(stated, whole) };
  const laps = await settleLaps(draft.laps, startTime, whole, breathe);
  totals.distanceM ??= distanceOf(draft.lengths) ?? distanceOf(laps);
  const movingS = within(draft.movingS, 1, activeS) ?? (travels ? movingTime(streams) : null);
  const inferred = draft.unnamed ? inferSport({ ...totals, streams }) : null;
  return {
    sport: inferred ?? draft.sport,
    kind: draft.kind ?? (draft.sport === "swim" ? swimKind(draft, streams) : null),
    sportInferred: inferred !== null,
    indoor: draft.indoor,
    ...totals,
    movingS: movingS && Math.min(movingS, activeS),
    weightedPowerW: weightedPower(draft.weightedPowerW, streams),
    outline: latitude && longitude ? outlineOf(latitude, longitude) : null,
    streams,
    jumpsS,
    noise,
    laps,
    ...(draft.guide && { guide: draft.guide }),
    lengths: draft.lengths,
    derived: TOTALS.filter((key) => totals[key] !== null && totals[key] !== draft.stated[key]),
  };
}

function swimKind({ lengths }: DraftLeg, { latitude }: Streams): Kind | null {
  if (lengths.length > 0) return "pool";
  return latitude ? "openWater" : null;
}

/** It is a mean of the samples, so it cannot be above them all. */
function weightedPower(statedW: number | undefined, { powerW }: Streams): number | null {
  const watts = within(statedW, 1, RANGES.powerW[1]);
  return watts === null || !powerW || powerW.some((sample) => sample >= watts - 1) ? watts : null;
}

function distanceOf(parts: { distanceM: number | null }[]): number | null {
  return parts.reduce((sum, part) => sum + (part.distanceM ?? 0), 0) || null;
}

async function settleLaps(stated: Stated[], legStart: Instant, leg: Stretch, breathe: Breathe): Promise<Lap[]> {
  const timed = placeLaps(stated, legStart, leg.elapsedS);
  const spanEndsS = Float64Array.from(leg.spansS, ([, to]) => to);
  const laps: Lap[] = [];
  for (const [index, { lap, fromS }] of timed.entries()) {
    const toS = timed[index + 1]?.fromS ?? leg.elapsedS;
    const nearby = leg.spansS.slice(indexFrom(spanEndsS, fromS), indexFrom(spanEndsS, toS) + 1);
    const spansS = clip(nearby, [fromS, toS]);
    const activeS = within(lap.activeS, 0, toS - fromS + 5) ?? secondsIn(spansS) * 1000;
    const elapsedS = within(lap.elapsedS, activeS, leg.elapsedS + 5) ?? Math.max(activeS, toS - fromS);
    const measures = settleMeasures(lap, { streams: leg.streams, elapsedS, spansS, climbs: leg.climbs });
    const step = lap.stepIndex !== undefined && { stepIndex: lap.stepIndex };
    laps.push({ startTime: legStart + Math.round(fromS * 1000), elapsedS, activeS, ...measures, ...step });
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

function explainDerived(leg: RecordedLeg, stated: Stated): Warning[] {
  const derived = TOTALS.filter((key) => leg.derived.includes(key));
  const missing = derived.filter((key) => !stated[key]).map((key) => LABELS[key]);
  const shown = (key: keyof Totals, value: number | null | undefined): string =>
    key === "startTime" ? new Date(value ?? 0).toISOString() : `${Number(value?.toFixed(2))}`;
  return [
    ...derived
      .filter((key) => stated[key])
      .map(
        (key): Warning =>
          `The stated ${LABELS[key]} (${shown(key, stated[key])}) is impossible; ${shown(key, leg[key])} is used.`,
      ),
    ...(missing.length > 0 ? [`Worked out from the samples: ${missing.join(", ")}.` as const] : []),
  ];
}
