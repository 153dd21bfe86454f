import type { Reason } from "../../coaching/attention/reasons.ts";
import { dayName, type Language } from "../figures.ts";
import type { Detail } from "./choices.ts";

/** `detail` is what the reader must have chosen for the sentence to be in their mail. */
type Worded = Record<Language, string> & { detail: Detail | null };

const CHANGES = {
  hrvDrop: { en: "HRV has stayed below their normal.", es: "La VFC sigue por debajo de lo normal." },
  hrvRise: { en: "HRV has stayed above their normal.", es: "La VFC sigue por encima de lo normal." },
  restingHrRise: {
    en: "Resting heart rate has stayed above their normal.",
    es: "El pulso en reposo sigue por encima de lo normal.",
  },
};

const TODAY = {
  plan: { en: "A hard session is planned today.", es: "Hoy tiene una sesión dura." },
  race: { en: "They race today.", es: "Hoy compite." },
};

function withSession({ hardSession }: { hardSession: { kind: keyof typeof TODAY } | null }, said: Worded): Worded {
  if (!hardSession) return said;
  const { en, es } = TODAY[hardSession.kind];
  return { ...said, en: `${said.en} ${en}`, es: `${said.es} ${es}` };
}

/** A new reason does not compile until it is said here whether it tells of someone's health. */
export function worded({ code, params }: Reason, language: Language): Worded {
  const day = (date: string): string => dayName(date, { language });
  switch (code) {
    case "injuryReported":
      return {
        detail: "injuries",
        en: `${params.kind === "injury" ? "Injured" : "Ill"} since ${day(params.since)}.`,
        es: `${params.kind === "injury" ? "Lesión" : "Enfermedad"} desde el ${day(params.since)}.`,
      };
    case "riskUp":
      return {
        detail: "risk",
        en: `The injury risk index is ${params.score} (${params.band}).`,
        es: `El índice de riesgo de lesión es ${params.score} (${params.band === "high" ? "alto" : "moderado"}).`,
      };
    case "loadJump":
      return {
        detail: "risk",
        en: `The load of the last 7 days is ${params.percent}% above the 4-week average.`,
        es: `La carga de los últimos 7 días supera en un ${params.percent} % la media de 4 semanas.`,
      };
    case "painReported":
      return withSession(params, {
        detail: "injuries",
        en: `Said on ${day(params.date)} that something hurts.`,
        es: `El ${day(params.date)} dijo que le duele algo.`,
      });
    case "hrvDrop":
    case "hrvRise":
    case "restingHrRise":
      return withSession(params, { detail: "recovery", ...CHANGES[code] });
    case "connectionBroken":
      return { detail: null, en: `${params.providerLabel} cannot sync.`, es: `${params.providerLabel} no sincroniza.` };
    case "missedWorkout": {
      const [count, last] = [params.count, day(params.date)];
      return {
        detail: null,
        en: count === 1 ? `Missed the workout of ${last}.` : `Missed ${count} workouts in 7 days, the last on ${last}.`,
        es:
          count === 1 ? `No hizo la sesión del ${last}.` : `No hizo ${count} sesiones en 7 días, la última el ${last}.`,
      };
    }
    case "silent":
      return {
        detail: null,
        en: `No workout for ${params.days} days.`,
        es: `Ningún entrenamiento en ${params.days} días.`,
      };
  }
}
