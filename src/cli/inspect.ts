import { readFile, stat } from "node:fs/promises";
import { Command } from "commander";
import { UnreadableFile } from "../formats/errors.ts";
import { LIMITS, limitBytes } from "../formats/limits.ts";
import { readWorkout } from "../formats/read.ts";
import { digestLeg } from "../training/digest.ts";
import type { RecordedLeg, Workout } from "../vocabulary/workout.ts";

export function inspectCommand(): Command {
  return new Command("inspect")
    .description("show what a FIT, TCX or GPX file holds, without storing it")
    .argument("<file>", "a workout file, bare or inside gzip or zip")
    .option("--json", "print JSON")
    .action(async (file: string, options: { json?: true }, command: Command) => {
      const workout = await readFrom(file).catch((error: unknown) => command.error(`${file}: ${causeOf(error)}`));
      const text = options.json ? JSON.stringify(asJson(workout), null, 2) : asText(workout);
      command.configureOutput().writeOut?.(`${text}\n`);
    });
}

async function readFrom(file: string): Promise<Workout> {
  limitBytes((await stat(file)).size, LIMITS.fileBytes, "The file");
  return readWorkout(await readFile(file));
}

function causeOf(error: unknown): string {
  if (error instanceof UnreadableFile) return printable(error.message);
  if (!(error instanceof Error && "syscall" in error && "code" in error)) throw error;
  if (error.code === "ENOENT") return "There is no such file.";
  return error.code === "EISDIR" ? "This is a folder. Name one file in it." : error.message;
}

function weightedPowerW(leg: RecordedLeg): number | null {
  return leg.weightedPowerW ?? digestLeg(leg).weightedPowerW;
}

function asJson({ format, damaged, warnings, name, device, utcOffsetS, legs }: Workout): object {
  return {
    ...{ format, damaged, warnings, name, device, utcOffsetS },
    legs: legs.map((leg) => {
      const { sport, elapsedS, activeS, distanceM, ascentM, avgHr, maxHr, avgPowerW, indoor, derived } = leg;
      return {
        ...{ sport, startTime: new Date(leg.startTime).toISOString(), elapsedS, activeS, distanceM, ascentM },
        ...{ avgHr, maxHr, avgPowerW, weightedPowerW: weightedPowerW(leg), indoor, derived },
      };
    }),
  };
}

function asText(workout: Workout): string {
  const heading = [workout.format.toUpperCase(), workout.device, workout.name, workout.damaged && "DAMAGED"];
  return [
    [list(heading, " · ")],
    ...workout.legs.map((leg) => describeLeg(leg, workout.utcOffsetS)),
    workout.warnings.map((warning) => `! ${warning}`),
  ]
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.map(printable).join("\n"))
    .join("\n\n");
}

function describeLeg(leg: RecordedLeg, utcOffsetS: number | null): string[] {
  const { timeS, ...channels } = leg.streams;
  const figure = (value: number | null, unit: string): string | false =>
    value !== null && `${Math.round(value)} ${unit}`;
  const rows = {
    Time: `${duration(leg.activeS)} active, ${duration(leg.elapsedS)} elapsed`,
    Distance: leg.distanceM !== null && `${(leg.distanceM / 1000).toFixed(2)} km`,
    Ascent: figure(leg.ascentM, "m"),
    "Heart rate": list([figure(leg.avgHr, "bpm average"), figure(leg.maxHr, "bpm maximum")]),
    Power: list([figure(leg.avgPowerW, "W average"), figure(weightedPowerW(leg), "W weighted")]),
    Laps: leg.laps.length > 0 && `${leg.laps.length}`,
    Lengths: figure(leg.lengths.filter((length) => length.distanceM !== null).length || null, "swum"),
    Samples: timeS.length > 0 && list([timeS.length, list(Object.keys(channels))], " of "),
  };
  return [
    `${leg.sport}${leg.indoor ? " (indoor)" : ""}, ${localTime(leg.startTime, utcOffsetS ?? 0)}`,
    ...Object.entries(rows).flatMap(([label, value]) => (value ? `  ${label.padEnd(12)}${value}` : [])),
  ];
}

function list(parts: unknown[], separator = ", "): string {
  return parts.filter(Boolean).join(separator);
}

function duration(seconds: number): string {
  const whole = Math.round(seconds);
  return `${Math.floor(whole / 3600)}${new Date(whole * 1000).toISOString().slice(13, 19)}`;
}

function localTime(instant: number, offsetS: number): string {
  const wall = new Date(instant + offsetS * 1000).toISOString().slice(0, 19).replace("T", " ");
  return `${wall} UTC${offsetS === 0 ? "" : (offsetS < 0 ? "-" : "+") + duration(Math.abs(offsetS)).slice(0, -3)}`;
}

/** A file's own text must not be able to send commands to the terminal. */
function printable(text: string): string {
  return text.replace(/\p{Cc}/gu, " ");
}
