import type { Athlete } from "../athletes/athletes.ts";
import { MILE_M, YARD_M } from "../training/steps/text/units.ts";
import type { ActivityView } from "../vocabulary/activity.ts";

type Sport = ActivityView["sport"];
export type Language = Athlete["language"];

export interface Reader {
  language: Language;
  /** Null for an athlete who has no account, or has not chosen. */
  units: "metric" | "imperial" | null;
}

const SPORT_NAMES: Record<Sport, Record<Language, string>> = {
  run: { en: "Run", es: "Carrera" },
  ride: { en: "Ride", es: "Ciclismo" },
  swim: { en: "Swim", es: "Natación" },
  walk: { en: "Walk", es: "Caminata" },
  hike: { en: "Hike", es: "Senderismo" },
  row: { en: "Row", es: "Remo" },
  ski: { en: "Ski", es: "Esquí" },
  strength: { en: "Strength", es: "Fuerza" },
  yoga: { en: "Yoga", es: "Yoga" },
  transition: { en: "Transition", es: "Transición" },
  multisport: { en: "Multisport", es: "Multideporte" },
  other: { en: "Workout", es: "Entrenamiento" },
};

export function sportName(sport: Sport, { language }: Reader): string {
  return SPORT_NAMES[sport][language];
}

/** The distance and the time, of which a workout may have either or neither. */
export function amountsOf(sport: Sport, metres: number | null, seconds: number | null, reader: Reader): string[] {
  return [metres ? distance(metres, sport, reader) : [], seconds ? duration(seconds) : []].flat();
}

export function distance(metres: number, sport: Sport, { language, units }: Reader): string {
  const write = (amount: number, maximumFractionDigits: number, unit: string): string =>
    `${amount.toLocaleString(language, { maximumFractionDigits })} ${unit}`;
  const short = sport === "swim" || metres < 1000;
  if (units === "imperial") return short ? write(metres / YARD_M, 0, "yd") : write(metres / MILE_M, 1, "mi");
  return short ? write(metres, 0, "m") : write(metres / 1000, 1, "km");
}

export function duration(seconds: number): string {
  const minutes = Math.max(1, Math.round(seconds / 60));
  const [hours, rest] = [Math.floor(minutes / 60), minutes % 60];
  return [hours > 0 ? `${hours} h` : [], rest > 0 ? `${rest} min` : []].flat().join(" ");
}

export function dayName(date: string, { language }: Pick<Reader, "language">, weekday?: "long"): string {
  const locale = language === "en" ? "en-GB" : language;
  return new Date(date).toLocaleDateString(locale, { weekday, day: "numeric", month: "long", timeZone: "UTC" });
}
