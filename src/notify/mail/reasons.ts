import type { Reason } from "../../coaching/attention/reasons.ts";
import { dayName, type Language } from "../figures.ts";
import type { Detail } from "./choices.ts";

/** `detail` is what the reader must have chosen for the sentence to be in their mail. */
type Worded = Record<Language, string> & { detail: Detail | null };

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
