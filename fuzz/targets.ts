import { deepEqual, ok } from "node:assert/strict";
import { z } from "zod";
import { collect } from "../src/formats/byte-streams.ts";
import { inflated64 } from "../src/formats/deflate64.ts";
import { UnreadableFile } from "../src/formats/errors.ts";
import { convertWorkout } from "../src/formats/exports/convert.ts";
import { labelOf, readExports } from "../src/formats/exports/read-exports.ts";
import type { Listed } from "../src/formats/exports/reader.ts";
import { crc16 } from "../src/formats/fit/crc.ts";
import { rangesOfBytes } from "../src/formats/ranges.ts";
import { readWorkout } from "../src/formats/read.ts";
import { expectWellFormed } from "../src/formats/testing/well-formed.ts";
import { expectSameAsSaxes } from "../src/formats/testing/xml-oracle.ts";
import { refusedFor, unpackBytes } from "../src/formats/unpack.ts";
import { readWorkoutFile } from "../src/formats/workouts/read-workout-file.ts";
import { readWorkoutText } from "../src/training/steps/text/read.ts";
import { writeWorkoutText } from "../src/training/steps/text/write.ts";
import { isPossible } from "../src/vocabulary/recovery.ts";
import { STEP_LIMITS } from "../src/vocabulary/step-terms.ts";
import { Steps } from "../src/vocabulary/steps.ts";
import type { Target } from "./loop.ts";
import * as seeds from "./seeds.ts";

export const TARGETS: Record<string, Target> = {
  fit: { form: "binary", seeds: seeds.FIT_ACTIVITIES, check: checkActivity },
  "fit-mended": { form: "binary", seeds: seeds.FIT_ACTIVITIES, check: (input) => checkActivity(mended(input)) },
  "fit-workout": { form: "binary", seeds: seeds.FIT_WORKOUTS, check: (input) => checkWorkoutFile(mended(input)) },
  tar: { form: "binary", seeds: seeds.TAR, check: checkTar },
  deflate64: { form: "binary", seeds: seeds.DEFLATE64, check: checkDeflate64 },
  zwo: { form: "text", seeds: seeds.ZWO, check: checkWorkoutFile },
  xml: { form: "text", seeds: seeds.XML, check: expectSameAsSaxes },
  gpx: { form: "text", seeds: seeds.GPX, check: checkActivity },
  tcx: { form: "text", seeds: seeds.TCX, check: checkActivity },
  strava: exported("activities.csv", seeds.STRAVA),
  runkeeper: exported("cardioActivities.csv", seeds.RUNKEEPER),
  garmin: exported("summarizedActivities.json", seeds.GARMIN),
  fitbit: exported("exercise-0.json", seeds.FITBIT),
  "google-fit": exported("2026-05-01T11_30_00+05_30_WALKING.json", seeds.GOOGLE_FIT),
  polar: exported("training-session-2026-05-01-1.json", seeds.POLAR),
  "polar-nights": exported("sleep_result_1.json", seeds.POLAR_NIGHTS),
  apple: exported("export.xml", seeds.APPLE),
  "apple-nights": exported("export.xml", seeds.APPLE_NIGHTS),
  text: { form: "text", seeds: seeds.WORKOUT_TEXTS, check: checkText },
};

/** An archive's walk words any error as a refusal, and keeps the error as its cause. That is no parser's own refusal. */
function allowRefusal(error: unknown): undefined {
  if (!(error instanceof UnreadableFile)) throw error;
  if (error.cause) throw error.cause;
}

/** With the length and the checksums that a device would have written, so that the file is believed. */
function mended(input: Buffer): Buffer {
  if (input.length < 16) return input;
  const file = Buffer.from(input);
  const [view, end] = [new DataView(file.buffer, file.byteOffset, file.length), file.length - 2];
  file.writeUInt32LE(Math.max(0, end - file.readUInt8(0)), 4);
  if (file[0] === 14) file.writeUInt16LE(0, 12);
  file.writeUInt16LE(crc16(view, 0, end, 0), end);
  return file;
}

async function checkActivity(input: Uint8Array): Promise<void> {
  const workout = await readWorkout(input).catch(allowRefusal);
  if (workout) expectWellFormed(workout);
}

/** The walk must end without throwing, and a tar packs nothing. */
async function checkTar(input: Buffer): Promise<void> {
  let bytes = 0;
  for await (const item of unpackBytes(input)) if (item.kind === "file") bytes += item.bytes.length;
  ok(bytes <= input.length, `A tar of ${input.length} bytes gave ${bytes}.`);
}

/** It must end, in bytes or in an error that the walk can word as a refusal. */
async function checkDeflate64(input: Buffer): Promise<void> {
  const sizes = { compressedSize: input.length, uncompressedSize: 2 ** 16 };
  await collect(inflated64(rangesOfBytes(input), sizes)).catch((error: unknown) => refusedFor("", error));
}

async function checkWorkoutFile(input: Buffer): Promise<void> {
  const file = await readWorkoutFile(input).catch(allowRefusal);
  if (file) checkSteps(file.steps);
}

function checkSteps(steps: Steps): void {
  const [issue] = Steps.safeParse(steps).error?.issues ?? [];
  ok(!issue, `The steps are not valid: ${issue?.message} at ${issue?.path.join(" ")}`);
}

/** What was read, once written, must read again without a mark and be written the same. */
function checkText(input: Buffer): void {
  const text = input.toString();
  const sport = (["run", "ride", "swim"] as const)[input.length % 3] ?? "run";
  const { steps, unread } = readWorkoutText(text, sport);
  ok(
    unread.every(({ from, to }) => from >= 0 && from <= to && to <= text.length),
    "A mark is outside the text.",
  );
  if (steps.length === 0) return;
  checkSteps(steps);
  const wording = { sport, language: input.length % 2 ? "es" : "en" } as const;
  const written = writeWorkoutText(steps, wording);
  const again = readWorkoutText(written, sport);
  if (written.length > STEP_LIMITS.text) return;
  deepEqual(again.unread, [], `Its own text is marked:\n${written}`);
  const rewritten = writeWorkoutText(again.steps, wording);
  ok(rewritten === written, `Its own text reads as other steps:\n${written}\n${rewritten}`);
}

function exported(name: string, seeds: string[]): Target {
  async function check(input: Buffer): Promise<void> {
    const whose = { timeZone: "Europe/Zurich", withNights: true };
    for await (const { item } of readExports([{ name, ...rangesOfBytes(input) }], whose)) {
      if (item.kind === "refused") allowRefusal(item.error);
      else if (item.kind === "summary") checkListed(item.listed);
      else if (item.kind === "nights") {
        for (const reading of item.readings) {
          ok(isPossible(reading), `A reading of ${reading.measure} is ${reading.value}.`);
          ok(
            z.regexes.date.test(reading.date) && reading.rank.every(Number.isFinite),
            `A reading is dated ${reading.date}.`,
          );
        }
      } else if (item.kind === "samples") {
        const converted = await convertWorkout(item.raw).catch(allowRefusal);
        if (converted) checkListed({ ...converted.listed, path: name });
        if (converted?.tcx) await checkOwnTcx(converted.tcx);
      }
    }
  }
  return { form: "text", seeds, check };
}

function checkListed(listed: Listed): void {
  const { startTime, utcOffsetS, ...rest } = listed.summary;
  ok(Number.isNaN(startTime) || Number.isSafeInteger(startTime), `A start is ${startTime}.`);
  ok(
    utcOffsetS === null || (Number.isInteger(utcOffsetS) && Math.abs(utcOffsetS) < 86_400),
    `An offset is ${utcOffsetS}.`,
  );
  ok(Number.isFinite(listed.asOf), `The export is as of ${listed.asOf}.`);
  for (const [field, value] of Object.entries({ ...rest, id: listed.id, label: labelOf(listed) })) {
    if (typeof value === "number") ok(Number.isFinite(value) && value >= 0, `${field} is ${value}.`);
    // PostgreSQL refuses these, in text and in JSON.
    if (typeof value === "string") ok(!/[\0\p{Cs}]/u.test(value), `${field} cannot be stored.`);
  }
}

/** It may record no stretch of time, but it is never damaged. */
async function checkOwnTcx(tcx: Uint8Array): Promise<void> {
  const workout = await readWorkout(tcx).catch((error: unknown) => {
    if (!(error instanceof UnreadableFile && error.reason === "not-a-workout")) throw error;
  });
  ok(!workout?.damaged, "Its own TCX is damaged.");
  if (workout) expectWellFormed(workout);
}
