import { z } from "zod";
import { UnreadableFile } from "../../formats/errors.ts";
import { convertWorkout } from "../../formats/exports/convert.ts";
import { readWorkout } from "../../formats/read.ts";
import type { WorkoutNotice } from "../../vocabulary/notice.ts";
import { type Instant, UNKNOWN_TOTALS, type Workout } from "../../vocabulary/workout.ts";
import { dateAt } from "../local-times.ts";
import { id, measure, offsetIn, orNull, text } from "../wire.ts";
import { polarSport } from "./sports.ts";

// The training sessions of Polar's v4 API, which has no files.

export const localTime = z.iso.datetime({ local: true, offset: true });
export const reference = z.object({ id });

export const sessionSchema = z.object({
  identifier: reference,
  startTime: localTime,
  stopTime: orNull(localTime),
  timezoneOffsetMinutes: offsetIn(60),
  durationMillis: measure,
  distanceMeters: measure,
  calories: measure,
  hrAvg: measure,
  hrMax: measure,
  sport: orNull(reference),
  product: orNull(z.object({ modelName: text })),
});

/** A time is the wall clock, which `Date.parse` alone would read in the server's own zone. */
export function instantOf(time: string, offsetS: number | null): Instant {
  if (/[+-]\d\d:\d\d$/.test(time)) return Date.parse(time);
  return Date.parse(time.replace(/Z?$/, "Z")) - (offsetS ?? 0) * 1000;
}

export function sessionNotice(session: z.infer<typeof sessionSchema>, sports: Map<string, string>): WorkoutNotice {
  const { identifier, stopTime, durationMillis, timezoneOffsetMinutes: utcOffsetS } = session;
  // Unlike v3, v4 means it when it writes a Z.
  const at = (time: string): Instant => instantOf(time, time.endsWith("Z") ? 0 : utcOffsetS);
  const startTime = at(session.startTime);
  const summary = {
    ...UNKNOWN_TOTALS,
    ...polarSport(sports.get(session.sport?.id ?? "") ?? null),
    device: session.product?.modelName ?? null,
    startTime,
    utcOffsetS,
    elapsedS: stopTime && at(stopTime) > startTime ? (at(stopTime) - startTime) / 1000 : null,
    activeS: durationMillis && durationMillis / 1000,
    distanceM: session.distanceMeters,
    calories: session.calories,
    avgHr: session.hrAvg,
    maxHr: session.hrMax,
  };
  const day = dateAt(startTime, utcOffsetS ?? 0);
  const detail = { sessionId: identifier.id, day };
  return { about: "workout", itemId: `v4-${identifier.id}`, part: "file", revision: 0, summary, detail };
}

/** Each sport's number gives way to what it means, so that the archived session can be read without asking Polar. */
export function originalOf(session: unknown, sports: Map<string, string>): Buffer {
  function named(key: string, value: unknown): unknown {
    const name = key === "sport" && sports.get(reference.safeParse(value).data?.id ?? "");
    if (!name) return value;
    const { sport, kind } = polarSport(name);
    return kind ? `${kind} ${sport}` : sport;
  }
  return Buffer.from(JSON.stringify(session, named));
}

/** An original is v3's FIT file, or a v4 session, which has the form of those in Polar's account export. */
export async function decode(original: Uint8Array): Promise<Workout> {
  if (original[0] !== "{".charCodeAt(0)) return readWorkout(original);
  const { listed, tcx } = await convertWorkout({ brand: "polar", json: original, timeZone: "UTC" });
  if (!tcx) throw new UnreadableFile("not-a-workout", "The Polar session has no samples.");
  const { device = null, utcOffsetS = null } = listed.summary ?? {};
  return { ...(await readWorkout(tcx)), format: "json", device, utcOffsetS };
}
