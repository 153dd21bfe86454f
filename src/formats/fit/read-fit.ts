import { isKindOf } from "../../vocabulary/sport.ts";
import type { DeviceSettings, Remarks } from "../../vocabulary/workout.ts";
import type { Breathe } from "../breathe.ts";
import type { Draft, DraftLeg } from "../draft.ts";
import { UnreadableFile } from "../errors.ts";
import { inOrder } from "../samples.ts";
import { fitClock } from "./clock.ts";
import { decodeFit, type FitContents } from "./decode.ts";
import { deviceName, ZWIFT } from "./devices.ts";
import { mergeHeartBeats } from "./heart-beats.ts";
import { fitLegs } from "./legs.ts";
import type { Messages } from "./profile.ts";
import { fitSport } from "./sports.ts";

const ACTIVITY_FILE = 4;
const WORKOUT_FILE = 5;

const OTHER_FILES: Record<number, string> = {
  1: "a device's description",
  2: "device settings",
  3: "sport settings",
  5: "a planned workout",
  6: "a course to follow",
  7: "a training schedule",
  9: "weight measurements",
  10: "lifetime totals",
  11: "goals",
  15: "all-day monitoring",
  20: "a summary of other files",
  28: "all-day monitoring",
  32: "all-day monitoring",
  34: "a segment",
  35: "a list of segments",
  49: "sleep",
};

export async function readFit(bytes: Uint8Array, breathe: Breathe): Promise<Draft> {
  const contents = await decodeFit(bytes, breathe);
  const { messages, damage } = contents;
  refuseOtherFiles(contents);

  const clock = fitClock(contents);
  clock.toInstants(contents.records.time, 1);
  clock.toInstants(contents.heartBeats.time, 1000);
  await breathe();
  const samples = await inOrder(contents.records, breathe);
  mergeHeartBeats(samples, contents.heartBeats);
  const legs = fitLegs(messages, samples, clock, damage !== null);
  if (messages.fileId[0]?.maker === ZWIFT) legs.forEach(markAsZwift);
  const followed = contents.guides[0] ?? messages.trainingFile.find(({ type }) => type === WORKOUT_FILE)?.serial;
  return {
    ...(followed !== undefined && { followed: String(followed) }),
    format: "fit",
    damaged: damage !== null,
    warnings: [...(damage === null ? [] : [damage]), ...clock.warnings],
    // Without steps, the name is only that of a screen layout, such as "DEFAULT".
    name: messages.workout.find((workout) => workout.steps)?.text ?? null,
    ...remarksOf(messages),
    device: deviceName(messages),
    utcOffsetS: clock.utcOffsetS,
    wallClock: clock.wallClock,
    settings: deviceSettings(messages, legs),
    legs,
  };
}

/** A session with records is a workout whatever the file calls itself, as it may be mislabelled or corrupt. */
function refuseOtherFiles({ messages, records, damage }: FitContents): void {
  const types = messages.fileId.map((file) => file.type ?? ACTIVITY_FILE);
  const [type = ACTIVITY_FILE] = types.includes(ACTIVITY_FILE) ? [] : types;
  const holds = OTHER_FILES[type];
  const recorded = messages.session.length > 0 && records.time.length > 0;
  if (type === ACTIVITY_FILE || recorded || (damage && !holds)) return;
  throw new UnreadableFile(
    "not-a-workout",
    `This FIT file holds ${holds ?? `data of type ${type}`}, not a recorded workout.`,
  );
}

/** Zwift names the sport only when it saves, and only its rides have power. */
function markAsZwift(leg: DraftLeg): void {
  leg.indoor = true;
  if (leg.sport === "other" && leg.samples.columns.get("powerW")?.some((watts) => watts > 0))
    Object.assign(leg, { sport: "ride", unnamed: false });
  if (isKindOf(leg.sport, "virtual")) leg.kind = "virtual";
}

/** The watch asks after a workout, and stores both answers as percentages. An effort of 0 means no answer. */
function remarksOf({ session }: Messages): Pick<Remarks, "rpe" | "feel"> {
  const effort = session.find(({ effort = 0 }) => effort > 0 && effort <= 100)?.effort;
  const feel = session.find(({ feel }) => feel !== undefined && feel <= 100)?.feel;
  return { rpe: effort ? effort / 10 : null, feel: feel === undefined ? null : 1 + Math.round(feel / 25) };
}

function deviceSettings(messages: Messages, legs: DraftLeg[]): DeviceSettings {
  type Source = { [K in keyof DeviceSettings]?: number };
  const first = (sources: Source[], key: keyof Source, low: number, high: number): number | null =>
    sources.map((source) => source[key] ?? 0).find((value) => value >= low && value <= high) ?? null;

  const zones = [...messages.zonesTarget, ...messages.timeInZone];
  const heart = [...zones, ...messages.userProfile];
  // On a run the same fields hold the running threshold, which is no cyclist's FTP.
  const rides = messages.session.filter((session) => fitSport(session).sport === "ride");
  const power = legs.every((leg) => leg.sport === "ride") ? [...rides, ...zones] : rides;
  return {
    maxHr: first(heart, "maxHr", 100, 240),
    restHr: first(heart, "restHr", 25, 120),
    thresholdHr: first(heart, "thresholdHr", 80, 220),
    ftpW: first(power, "ftpW", 30, 700),
  };
}
