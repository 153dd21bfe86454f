import { seededRandom } from "../random.ts";
import { MINUTE_MS } from "./wire.ts";

export const SLEEP_KINDS = ["night", "fragment", "nap"] as const;

/** What is left out is made up, and is the same for one user and date. Null means that the watch measured none. */
export interface NightInput {
  /** The local date of waking: by default, that of the latest morning. */
  date?: string | undefined;
  /** A `fragment` is the night's beginning, as a watch that syncs in the small hours sends it. A `nap` is that afternoon's. */
  kind?: (typeof SLEEP_KINDS)[number] | undefined;
  /** Without the time awake. */
  sleepS?: number | undefined;
  awakeS?: number | undefined;
  hrvMs?: number | null | undefined;
  restingHr?: number | null | undefined;
  /** A weighing on getting up. None by default. */
  weightKg?: number | null | undefined;
  utcOffsetS?: number | undefined;
}

/** One upload of one sleep. Another night of the same date is a revision. */
export interface SimNight {
  providerUserId: string;
  date: string;
  kind: (typeof SLEEP_KINDS)[number];
  /** Counts the uploads of its date, from 1. */
  version: number;
  uploadedAt: number;
  /** Unix milliseconds. */
  start: number;
  end: number;
  utcOffsetS: number;
  sleepS: number;
  awakeS: number;
  hrvMs: number | null;
  restingHr: number | null;
  weightKg: number | null;
}

const HOUR_MS = 60 * MINUTE_MS;
/** From the midnight that begins the date. */
const STARTS_MS = { night: -HOUR_MS, fragment: -HOUR_MS, nap: 14 * HOUR_MS };
const MORNING_MS = 7 * HOUR_MS;

export function newNight(user: { id: string; nights: SimNight[] }, input: NightInput, now: number): SimNight {
  const { kind = "night", utcOffsetS = 0, date = dateOf(now + utcOffsetS * 1000 - MORNING_MS) } = input;
  const random = seededRandom(0, `${user.id} ${date} ${kind}`);
  const {
    sleepS = 60 * { night: 400 + random.below(60), fragment: 90, nap: 40 }[kind],
    awakeS = kind === "night" ? 1200 : 0,
    hrvMs = (kind === "night" ? 55 : 30) + random.below(15),
    restingHr = (kind === "night" ? 46 : 60) + random.below(6),
    weightKg = null,
  } = input;
  const start = Date.parse(date) + STARTS_MS[kind] - utcOffsetS * 1000;
  const version = user.nights.filter((night) => night.date === date).length + 1;
  const times = { uploadedAt: now, start, end: start + (sleepS + awakeS) * 1000, utcOffsetS };
  return { providerUserId: user.id, date, kind, version, ...times, sleepS, awakeS, hrvMs, restingHr, weightKg };
}

/** What the provider now holds for each date, oldest first: its last revision, or else its fragment. */
export function standingNights(uploads: SimNight[], first = "", last = "9"): SimNight[] {
  const standing = new Map<string, SimNight>();
  for (const upload of uploads) {
    const { date, kind } = upload;
    if (kind === "nap" || date < first || date > last) continue;
    if (kind === "night" || standing.get(date)?.kind !== "night") standing.set(date, upload);
  }
  return [...standing.values()].sort((a, b) => a.start - b.start);
}

/** They add up to the time asleep. */
export function stagesOf({ sleepS }: SimNight): { deepS: number; remS: number; lightS: number } {
  const [deepS, remS] = [Math.round(sleepS * 0.2), Math.round(sleepS * 0.22)];
  return { deepS, remS, lightS: sleepS - deepS - remS };
}

export function dateOf(ms: number): string {
  return new Date(ms).toISOString().slice(0, 10);
}

/** As the sleeper's clock showed it, to the second, with no offset. */
export function localTime(ms: number, { utcOffsetS }: SimNight): string {
  return new Date(ms + utcOffsetS * 1000).toISOString().slice(0, 19);
}

/** As in `+01:00`. */
export function offsetOf({ utcOffsetS }: SimNight): string {
  return (utcOffsetS < 0 ? "-" : "+") + new Date(Math.abs(utcOffsetS) * 1000).toISOString().slice(11, 16);
}
