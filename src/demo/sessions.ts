import type { WorkoutSpec } from "../simulator/fit/spec.ts";
import type { StepEnd, Steps } from "../vocabulary/steps.ts";
import type { Character, Discipline } from "./cast.ts";

export interface Session extends Pick<WorkoutSpec, "intensity" | "intervals" | "indoor"> {
  sport: "run" | "ride" | "swim" | "walk" | "strength" | "triathlon";
  /** For an athlete of middling level, in an ordinary week. */
  minutes: number;
  name: Record<Character["language"], string>;
  /** It lasts as long in an easy week as in a hard one. */
  fixed?: boolean;
  /** A race on foot lasts as long as this takes. */
  km?: number;
}

function session(sport: Session["sport"], minutes: number, intensity: number, en: string, es: string): Session {
  return { sport, minutes, intensity, name: { en, es } };
}

function repeats(base: Session, count: number, workMin: number, restMin: number, intensity: number): Session {
  const suffix = ` ${count} × ${workMin} min`;
  return {
    ...base,
    fixed: true,
    name: { en: base.name.en + suffix, es: base.name.es + suffix },
    intervals: { count, workS: workMin * 60, restS: restMin * 60, intensity },
  };
}

/** Null for a steady session, which is planned by its time alone. */
export function stepsOf({ intervals, minutes }: Session): Steps | null {
  if (!intervals) return null;
  const { count, workS, restS, intensity = 1 } = intervals;
  const lasting = (seconds: number): StepEnd => ({ by: "time", seconds });
  const easy = { end: lasting(Math.round((minutes * 60 - count * (workS + restS)) / 120) * 60), target: EASY_GOING };
  const percent = Math.round(intensity * 100);
  const set: Steps = [
    { kind: "work", end: lasting(workS), target: { by: "share", low: percent - 5, high: percent + 5 } },
    { kind: "rest", end: lasting(restS) },
  ];
  return [
    { kind: "warmup", ...easy },
    { kind: "repeat", count, steps: set },
    { kind: "cooldown", ...easy },
  ];
}

const EASY_GOING = { by: "word", word: "easy" } as const;

export const EASY_RUN = session("run", 42, 0.78, "Easy run", "Rodaje suave");
export const LONG_RUN = session("run", 85, 0.8, "Long run", "Tirada larga");
export const SHAKEOUT = session("run", 22, 0.72, "Shakeout run", "Trote corto");
const WALK = session("walk", 25, 0.38, "Walk", "Paseo");
const RECOVERY = session("run", 30, 0.72, "Recovery run", "Rodaje regenerativo");
const STRENGTH = { ...session("strength", 30, 0.5, "Strength and core", "Fuerza y core"), fixed: true };
const SPIN = session("ride", 50, 0.6, "Easy spin", "Rodar suave");
const LONG_RIDE = session("ride", 125, 0.7, "Long ride", "Salida larga");
const SWIM = { ...session("swim", 38, 0.75, "Pool swim", "Piscina"), indoor: true };

const TRACK = session("run", 50, 0.76, "Intervals", "Series");
export const EIGHT_HUNDREDS = session("run", 52, 0.76, "Track 6 × 800 m", "Series 6 × 800 m");
const TEMPO = session("run", 50, 0.78, "Tempo", "Tempo");
const TRAINER = { ...session("ride", 60, 0.62, "Trainer", "Rodillo"), indoor: true };
const FAST = [repeats(TRACK, 6, 3, 2, 1.07), repeats(TRACK, 5, 4, 2, 1.04), repeats(TRACK, 8, 2, 2, 1.1)];
const STEADY = [repeats(TEMPO, 3, 8, 2, 0.96), repeats(TEMPO, 2, 12, 3, 0.95)];
const POWER = [repeats(TRAINER, 3, 10, 4, 0.93), repeats(TRAINER, 5, 4, 4, 1.1), repeats(TRAINER, 2, 15, 5, 0.95)];

/** From Monday. A day's choices take turns from week to week, and a day with none is for rest. */
export const WEEKS: Record<Discipline, Session[][]> = {
  runner: [[], FAST, [RECOVERY, STRENGTH], STEADY, [], [EASY_RUN], [LONG_RUN]],
  cyclist: [[], POWER, [], [SPIN], [], [LONG_RIDE], [session("ride", 70, 0.76, "Club ride", "Salida en grupo")]],
  triathlete: [
    [SWIM],
    FAST,
    POWER,
    [SWIM, STRENGTH],
    [],
    [{ ...LONG_RIDE, minutes: 110 }],
    [{ ...LONG_RUN, minutes: 65 }],
  ],
  beginner: [[], [{ ...EASY_RUN, minutes: 32 }], [], [RECOVERY, STRENGTH], [], [WALK], [{ ...LONG_RUN, minutes: 52 }]],
};

/** For a day that would otherwise be one of rest. */
export const EASY: Record<Discipline, Session> = {
  runner: RECOVERY,
  cyclist: SPIN,
  triathlete: SWIM,
  beginner: RECOVERY,
};

function race(weeksAgo: number, ...what: Parameters<typeof session>): Session & { weeksAgo: number } {
  return { ...session(...what), fixed: true, weeksAgo };
}

/** Each is on a Sunday, at the end of an easy week. */
export const RACES: Record<Discipline, ReturnType<typeof race>> = {
  runner: { ...race(6, "run", 98, 0.95, "Half marathon", "Media maratón"), km: 21.1 },
  cyclist: race(6, "ride", 190, 0.8, "Gran fondo", "Marcha cicloturista"),
  triathlete: race(2, "triathlon", 148, 0.9, "Olympic triathlon", "Triatlón olímpico"),
  beginner: { ...race(6, "run", 28, 1.02, "5K race", "Carrera de 5 km"), km: 5 },
};

export const SESSIONS: Session[] = [SHAKEOUT, EIGHT_HUNDREDS, ...Object.values(WEEKS).flat(2), ...Object.values(RACES)];
