import { MILE_M, YARD_M } from "../../../src/training/steps/text/units.ts";
import type { Units } from "../preferences.ts";
import { daysBetween, today } from "./days.ts";

type Amount = number | null | undefined;

/** Stands for a value that is not known, which is never shown as 0. */
export const UNKNOWN = "–";

const FOOT_M = 0.3048;

const DAY_STYLES = {
  /** 15 Nov */
  short: { day: "numeric", month: "short" },
  /** Sun 15 Nov */
  medium: { weekday: "short", day: "numeric", month: "short" },
  /** Sunday 15 November */
  long: { weekday: "long", day: "numeric", month: "long" },
  /** 15 Nov 2026 */
  dated: { day: "numeric", month: "short", year: "numeric" },
  /** Sun 15 */
  numbered: { weekday: "short", day: "numeric" },
  weekday: { weekday: "short" },
  /** The day and the month of any year, for an axis. */
  dayOfYear: { day: "numeric", month: "short", year: undefined },
  monthOfYear: { month: "short", year: undefined },
  month: { month: "long", year: "numeric" },
} satisfies Record<string, Intl.DateTimeFormatOptions>;

const SPANS = [
  ["day", 86_400],
  ["hour", 3600],
  ["minute", 60],
] as const;

interface Unit {
  label: string;
  metres: number;
}

const METRE: Unit = { label: "m", metres: 1 };
const YARD: Unit = { label: "yd", metres: YARD_M };

export interface Format {
  /** The unit in which a sport's distance is shown and typed. */
  distanceUnit(sport?: string): Unit;
  /** The distance over which a sport's pace is given. */
  paceUnit(sport?: string): Unit;
  heightUnit: Unit;
  /** The unit that a pool of this length was built in, whoever is reading. */
  poolUnit(lengthM: number): Unit;
  number(value: Amount, digits?: number): string;
  signed(value: Amount, digits?: number): string;
  percent(share: Amount): string;
  distance(metres: Amount, sport?: string): string;
  height(metres: Amount): string;
  /** 1 h 05 min */
  duration(seconds: Amount): string;
  /** 1:05:09 */
  clock(seconds: Amount): string;
  /** Pace, or speed for the sports that go by it. */
  pace(metresPerS: Amount, sport?: string): string;
  /** A style that names the month also names any year but this one. */
  day(date: string, style?: keyof typeof DAY_STYLES): string;
  dayRange(from: string, to: string): string;
  /** The time on the athlete's watch, wherever the reader is. */
  localTime(instant: string, utcOffsetS: number): string;
  /** Date and time where the reader is. */
  moment(instant: string): string;
  /** "5 min ago", or "in 3 days". */
  ago(instant: string): string;
}

export function goesBySpeed(sport: string | undefined): boolean {
  return sport === "ride" || sport === "ski";
}

export function formatFor(locale: string, units: Units): Format {
  const metric = units === "metric";
  const long: Unit = metric ? { label: "km", metres: 1000 } : { label: "mi", metres: MILE_M };
  const pool = metric ? METRE : YARD;
  const heightUnit: Unit = metric ? METRE : { label: "ft", metres: FOOT_M };
  const distanceUnit = (sport?: string): Unit => (sport === "swim" ? pool : long);

  function paceUnit(sport?: string): Unit {
    if (sport === "row") return { label: "500 m", metres: 500 };
    return sport === "swim" ? { label: `100 ${pool.label}`, metres: 100 * pool.metres } : long;
  }

  // Making an Intl formatter costs far more than using one, and a roster formats thousands of values.
  const numbers = remembered((options: Intl.NumberFormatOptions) => new Intl.NumberFormat(locale, options));
  const dates = remembered((options: Intl.DateTimeFormatOptions) => new Intl.DateTimeFormat(locale, options));
  const relative = new Intl.RelativeTimeFormat(locale, { numeric: "auto", style: "short" });

  function number(value: Amount, digits = 0, signDisplay: "negative" | "exceptZero" = "negative"): string {
    const format = numbers({ minimumFractionDigits: digits, maximumFractionDigits: digits, signDisplay });
    return known(value, (amount) => format.format(amount).replace("-", "−"));
  }

  function inUnit(metres: Amount, unit: Unit, digits: number): string {
    return known(metres, (amount) => `${number(amount / unit.metres, digits)}\u00a0${unit.label}`);
  }

  return {
    distanceUnit,
    paceUnit,
    heightUnit,
    poolUnit: (lengthM) => (isWhole(lengthM / YARD_M) && !isWhole(lengthM) ? YARD : METRE),
    number: (value, digits) => number(value, digits),
    signed: (value, digits) => number(value, digits, "exceptZero"),
    percent: (share) => known(share, numbers({ style: "percent" }).format),
    distance: (metres, sport) => inUnit(metres, distanceUnit(sport), sport === "swim" ? 0 : 1),
    height: (metres) => inUnit(metres, heightUnit, 0),
    duration: (seconds) => known(seconds, duration),
    clock: (seconds) => known(seconds, clock),
    pace(metresPerS, sport) {
      if (!metresPerS || !Number.isFinite(metresPerS)) return UNKNOWN;
      if (goesBySpeed(sport)) {
        return inUnit(metresPerS * 3600, { ...long, label: metric ? "km/h" : "mph" }, 1);
      }
      const unit = paceUnit(sport);
      return `${clock(unit.metres / metresPerS)}\u00a0/${unit.label}`;
    },
    day(date, style = "medium") {
      const parts = DAY_STYLES[style];
      return dates({ ...("month" in parts && yearUnlessThis(date)), ...parts, timeZone: "UTC" }).format(new Date(date));
    },
    dayRange: (from, to) =>
      dates({ ...DAY_STYLES.short, ...yearUnlessThis(from, to), timeZone: "UTC" }).formatRange(
        new Date(from),
        new Date(to),
      ),
    localTime: (instant, utcOffsetS) =>
      dates({ timeStyle: "short", timeZone: "UTC" }).format(Date.parse(instant) + utcOffsetS * 1000),
    moment: (instant) => dates({ dateStyle: "medium", timeStyle: "short" }).format(new Date(instant)),
    ago(instant) {
      const seconds = (Date.parse(instant) - Date.now()) / 1000;
      const span = SPANS.find(([, length]) => Math.abs(seconds) >= length);
      if (!span) return relative.format(0, "second");
      // Words such as "yesterday" name a day of the calendar, and not 24 hours.
      if (span[0] === "day")
        return relative.format(daysBetween(today(), new Date(instant).toLocaleDateString("sv")), "day");
      return relative.format(Math.sign(seconds) * Math.round(Math.abs(seconds) / span[1]), span[0]);
    },
  };
}

function isWhole(value: number): boolean {
  return Math.abs(value - Math.round(value)) < 0.02;
}

/** A date with no year is taken to be this year's. */
function yearUnlessThis(...dates: string[]): Intl.DateTimeFormatOptions {
  const year = String(new Date().getFullYear());
  return dates.every((date) => date.startsWith(year)) ? {} : { year: "numeric" };
}

function known(value: Amount, show: (value: number) => string): string {
  return typeof value === "number" && Number.isFinite(value) ? show(value) : UNKNOWN;
}

function remembered<Options, Made>(make: (options: Options) => Made): (options: Options) => Made {
  const made = new Map<string, Made>();
  return (options) => {
    const key = JSON.stringify(options);
    const found = made.get(key) ?? make(options);
    made.set(key, found);
    return found;
  };
}

const twoDigits = (value: number): string => String(value).padStart(2, "0");

function clock(seconds: number): string {
  const whole = Math.round(seconds);
  const [hours, minutes] = [Math.floor(whole / 3600), Math.floor(whole / 60) % 60];
  return `${hours > 0 ? `${hours}:${twoDigits(minutes)}` : minutes}:${twoDigits(whole % 60)}`;
}

function duration(seconds: number): string {
  if (seconds > 0 && seconds < 59.5) return `${Math.round(seconds)}\u00a0s`;
  const minutes = Math.round(seconds / 60);
  if (minutes < 60) return `${minutes}\u00a0min`;
  return `${Math.floor(minutes / 60)}\u00a0h${minutes % 60 ? `\u00a0${twoDigits(minutes % 60)}\u00a0min` : ""}`;
}
