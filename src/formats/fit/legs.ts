import type { Instant, PoolLength, Span } from "../../vocabulary/workout.ts";
import type { DraftLeg, Stated } from "../draft.ts";
import { LIMITS, limitCount } from "../limits.ts";
import { indexFrom, type Samples, sliceSamples } from "../samples.ts";
import { INDEX_MASK, readFitSteps } from "../workouts/read-fit-steps.ts";
import type { FitClock } from "./clock.ts";
import { type Message, type Messages, TIMER_EVENT, TIMER_START, TIMER_STOPS } from "./profile.ts";
import { fitSport } from "./sports.ts";

const MULTISPORT = 18;
/** A lap's start is rounded to a second, and may fall just before the start of its session. */
const ROUNDING_MS = 1000;

type Session = Message<"session">;

/** Deals samples, laps and lengths out to sessions by time, since their order in the file varies by device. */
export function fitLegs(messages: Messages, samples: Samples, clock: FitClock, damaged: boolean): DraftLeg[] {
  const sessions = distinctSessions(messages.session, clock);
  const unsummarised = sessionWithoutSummary(sessions, messages, samples, clock, damaged);
  if (unsummarised) sessions.push(unsummarised);
  limitCount(sessions.length, LIMITS.legs, "sessions");

  const timer = timerSpans(messages.event, clock);
  const timerEnds = Float64Array.from(timer, ([, end]) => end);
  const starts = Float64Array.from(sessions, ({ from }, index) => (index === 0 ? Number.NEGATIVE_INFINITY : from));
  const legs = sessions.map(({ session, stated }, index): DraftLeg => {
    const from = starts[index] ?? 0;
    const to = starts[index + 1] ?? Number.POSITIVE_INFINITY;
    return {
      ...fitSport(session),
      unnamed: !session.sport && !session.subSport,
      stated,
      movingS: session.movingMs && session.movingMs / 1000,
      weightedPowerW: session.weightedPowerW,
      samples: sliceSamples(samples, indexFrom(samples.time, from), indexFrom(samples.time, to)),
      timer: timer.slice(indexFrom(timerEnds, from + 1), indexFrom(timerEnds, to) + 1).filter(([start]) => start < to),
      laps: [],
      lengths: [],
    };
  });

  const ownerOf = ({ startTime = 0 }: Stated): number => indexFrom(starts, startTime + ROUNDING_MS + 1) - 1;
  for (const lap of messages.lap) {
    const stated = statedTotals(lap, clock);
    if (lap.stepIndex !== undefined) stated.stepIndex = lap.stepIndex & INDEX_MASK;
    legs[ownerOf(stated)]?.laps.push(stated);
  }
  const guide = readFitSteps(messages.workoutStep, "recording");
  for (const leg of legs) {
    // The file does not say which leg its steps are for, unless the laps do.
    if (!guide || (legs.length > 1 && leg.laps.every(({ stepIndex }) => stepIndex === undefined))) continue;
    leg.guide = guide;
  }
  for (const length of messages.length) {
    const stated = statedTotals(length, clock);
    const owner = ownerOf(stated);
    legs[owner]?.lengths.push(...poolLength(length, stated, sessions[owner]?.session.poolLengthCm));
  }
  return legs;
}

interface Placed {
  session: Session;
  stated: Stated;
  from: Instant;
}

/** In order of time. A session written twice counts once, and one that only sums up the others not at all. */
function distinctSessions(sessions: Session[], clock: FitClock): Placed[] {
  const parts = sessions.filter((session) => session.sport !== MULTISPORT);
  const byStart = new Map<Instant, Placed>();
  for (const session of parts.length > 0 ? parts : sessions) {
    const stated = statedTotals(session, clock);
    const from = stated.startTime ?? 0;
    if ((stated.elapsedS ?? 0) >= (byStart.get(from)?.stated.elapsedS ?? 0))
      byStart.set(from, { session, stated, from });
  }
  return [...byStart.values()].sort((a, b) => a.from - b.from);
}

/** A session is written when it ends, so a file that was cut short lacks the one for its last samples. */
function sessionWithoutSummary(
  sessions: Placed[],
  messages: Messages,
  samples: Samples,
  clock: FitClock,
  damaged: boolean,
): Placed | null {
  const last = sessions.at(-1);
  const from = last ? last.from + (last.stated.elapsedS ?? Number.POSITIVE_INFINITY) * 1000 : 0;
  if (last && !(damaged && samples.time.length - indexFrom(samples.time, from) > 10)) return null;
  const lap = messages.lap.findLast((candidate) => clock.instant(candidate.start ?? 0) >= from);
  const named = [messages.sport.at(-1), lap].find((message) => message?.sport);
  const session = { time: Number.NaN, sport: named?.sport ?? 0, subSport: named?.subSport ?? 0 };
  return { session, stated: {}, from };
}

function statedTotals(message: Message<"lap">, clock: FitClock): Stated {
  const scaled = (value: number | undefined, per: number): number | undefined => value && value / per;
  // Without a start, the message's own timestamp marks the end.
  const start = message.start || message.time - Math.round((message.elapsedMs ?? Number.NaN) / 1000);
  return {
    startTime: Number.isNaN(start) ? undefined : clock.instant(start),
    elapsedS: message.elapsedMs && clock.duration(message.elapsedMs / 1000),
    activeS: message.timerMs && clock.duration(message.timerMs / 1000),
    distanceM: scaled(message.distanceCm, 100),
    ascentM: message.ascentM,
    descentM: message.descentM,
    avgCadence: message.avgCadence,
    calories: message.calories,
    avgHr: message.avgHr,
    maxHr: message.maxHr,
    avgPowerW: message.avgPowerW,
  };
}

function poolLength(length: Message<"length">, { startTime, elapsedS = 0 }: Stated, poolCm = 0): PoolLength[] {
  if (startTime === undefined) return [];
  const swum = length.isActive !== 0;
  const distanceM = swum && poolCm > 0 ? poolCm / 100 : null;
  return [{ startTime, elapsedS, distanceM, strokes: swum ? (length.strokes ?? null) : null }];
}

/** A timer whose first event is a stop ran from the beginning; one that never stops runs to the end. */
function timerSpans(events: Message<"event">[], clock: FitClock): Span[] {
  const switches = events
    .filter(
      ({ event, type = -1, time }) =>
        event === TIMER_EVENT && time > 0 && (type === TIMER_START || TIMER_STOPS.includes(type)),
    )
    .map(({ type, time }) => ({ starts: type === TIMER_START, at: clock.instant(time) }))
    .sort((a, b) => a.at - b.at);
  const spans: Span[] = [];
  let since = switches[0]?.starts === false ? Number.NEGATIVE_INFINITY : null;
  for (const { starts, at } of switches) {
    if (starts) since ??= at;
    else if (since !== null) {
      spans.push([since, at]);
      since = null;
    }
  }
  if (since !== null) spans.push([since, Number.POSITIVE_INFINITY]);
  return spans;
}
