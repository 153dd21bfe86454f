import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import pino from "pino";
import { type AppDeps, openApp } from "../src/app/app.ts";
import { createAthlete } from "../src/athletes/athletes.ts";
import { figuresToday } from "../src/calendar/figures/figures.ts";
import { dropWorkout, storeWorkout } from "../src/calendar/figures/testing/workouts.ts";
import { chunks } from "../src/platform/batch.ts";
import { iso } from "../src/platform/clock.ts";
import { addDays } from "../src/training/dates.ts";
import { median, printTable } from "./rig/report.ts";

const TEN_YEARS = 3653;
const ROUNDS = 300;

/** On SQLite, in a scratch directory. Each day of history has a workout and its plan. */
export async function benchHistory(): Promise<void> {
  const folder = mkdtempSync(join(tmpdir(), "lapwing-bench-"));
  const app = await openApp({ LAPWING_DATA_DIR: folder }, { log: pino({ level: "silent" }) });
  try {
    const [month, decade] = [await athleteWith(app.deps, 30), await athleteWith(app.deps, TEN_YEARS)];
    await compareStoring(app.deps, month, decade);
  } finally {
    await app.close();
    rmSync(folder, { recursive: true });
  }
}

function daysAgo({ clock }: AppDeps, days: number): string {
  return addDays(iso(clock.now()).slice(0, 10), -days);
}

async function newAthlete(deps: AppDeps): Promise<string> {
  const profile = { name: "Made-up athlete", timeZone: "UTC" };
  return (await deps.db.transact((tx) => createAthlete(deps, tx, profile))).id;
}

async function athleteWith(deps: AppDeps, days: number): Promise<string> {
  const id = await newAthlete(deps);
  const dates = Array.from({ length: days + 1 }, (_, ago) => daysAgo(deps, ago));
  const plans = dates.map((date) => ({
    id: deps.newId(),
    athleteId: id,
    date,
    sport: "run",
    durationS: 3600,
    adjusted: 0 as const,
  }));
  await deps.db.transact(async (tx) => {
    for (const chunk of chunks(plans)) await tx.insertInto("plans").values(chunk).execute();
  });
  await Promise.all(
    dates.slice(1).map((start, ago) => {
      const activeS = 1800 + 600 * (ago % 7);
      return storeWorkout(deps, id, { start, activeS, distanceM: 3 * activeS, avgHr: 145 });
    }),
  );
  return id;
}

/** The two take turns, so that whatever else the machine is doing falls on both. */
async function compareStoring(deps: AppDeps, month: string, decade: string): Promise<void> {
  const workout = { start: daysAgo(deps, 0), distanceM: 10_000, avgHr: 150 };
  const samples = [month, decade].map((id) => ({ id, storing: [] as Cost[], reading: [] as Cost[] }));
  for (let round = 0; round < ROUNDS; round++) {
    for (const { id, storing, reading } of samples) {
      storing.push(await costOf(() => storeWorkout(deps, id, workout)));
      reading.push(await costOf(() => figuresToday(deps, id)));
      await dropWorkout(deps, id, workout);
    }
  }
  const row = (step: "storing" | "reading", measure: keyof Cost): Record<string, number> => {
    const [short = 0, long = 0] = samples.map((sample) => median(sample[step].map((cost) => cost[measure])));
    return { "One month, ms": short, "Ten years, ms": long, Ratio: long / short };
  };
  console.log(`Median of ${ROUNDS}.`);
  printTable({
    "Store today's workout and link its plan: time": row("storing", "ms"),
    "Store today's workout and link its plan: CPU": row("storing", "cpuMs"),
    "Read today's figures: CPU": row("reading", "cpuMs"),
  });
}

interface Cost {
  ms: number;
  cpuMs: number;
}

async function costOf(work: () => Promise<unknown>): Promise<Cost> {
  const [start, cpu] = [performance.now(), process.cpuUsage()];
  await work();
  const { user, system } = process.cpuUsage(cpu);
  return { ms: performance.now() - start, cpuMs: (user + system) / 1000 };
}
