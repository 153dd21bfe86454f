import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { monitorEventLoopDelay } from "node:perf_hooks";
import { setTimeout } from "node:timers/promises";
import { sql } from "kysely";
import pino from "pino";
import { type AppDeps, openApp } from "../src/app/app.ts";
import { createAthlete } from "../src/athletes/athletes.ts";
import { figuresToday } from "../src/calendar/figures/figures.ts";
import { countingQueries } from "../src/calendar/figures/testing/queries.ts";
import { dropWorkout, storeWorkout } from "../src/calendar/figures/testing/workouts.ts";
import { listRoster } from "../src/coaching/attention/roster.ts";
import { chunks } from "../src/platform/batch.ts";
import { iso } from "../src/platform/clock.ts";
import { setConsent } from "../src/recovery/consent.ts";
import { recordReadings } from "../src/recovery/record.ts";
import { ANY_KEY } from "../src/recovery/sight.ts";
import { addDays } from "../src/training/dates.ts";
import { LOOKBACK_DAYS } from "../src/training/recovery/normal.ts";
import type { Reading } from "../src/vocabulary/recovery.ts";
import { median, printTable } from "./rig/report.ts";

const TEN_YEARS = 3653;
const ROUNDS = 300;
const ROSTER = 500;
/** More than the figures ever read. What older years add is measured for one athlete. */
const ROSTER_DAYS = 730;

/** On SQLite, in a scratch directory. Each day of history has a workout and its plan. */
export async function benchHistory(): Promise<void> {
  const folder = mkdtempSync(join(tmpdir(), "lapwing-bench-"));
  const app = await openApp({ LAPWING_DATA_DIR: folder }, { log: pino({ level: "silent" }) });
  try {
    const [month, decade] = [await athleteWith(app.deps, 30), await athleteWith(app.deps, TEN_YEARS)];
    await compareStoring(app.deps, month, decade);
    await measureRoster(app.deps, decade);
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

async function measureRoster(deps: AppDeps, model: string): Promise<void> {
  const ids = await copiesOf(deps, model);
  const rows: Record<string, Record<string, number>> = {};
  for (const [limit, sleeping] of [[5], [50], [ROSTER], [ROSTER, true]] as const) {
    if (sleeping) await shareRecovery(deps, ids);
    const counted = countingQueries(deps);
    const among = deps.db.selectFrom("athletes").select("athletes.id").where("id", "in", ids);
    await listRoster(counted.deps, ANY_KEY, among, { limit });

    const delay = monitorEventLoopDelay({ resolution: 1 });
    const costs: Cost[] = [];
    const stallsMs: number[] = [];
    delay.enable();
    for (let run = 0; run < 7; run++) {
      delay.reset();
      await setTimeout(5);
      costs.push(await costOf(() => listRoster(deps, ANY_KEY, among, { limit })));
      await setTimeout(5);
      stallsMs.push(delay.max / 1e6);
    }
    delay.disable();
    rows[`${limit} athletes${sleeping ? ", all sharing recovery" : ""}`] = {
      queries: counted.queries(),
      "CPU ms": median(costs.map(({ cpuMs }) => cpuMs)),
      "longest stall, ms": median(stallsMs),
    };
  }
  console.log("The roster, each athlete with two years of daily workouts. Median of 7.");
  printTable(rows);
}

/** Gives each a night and a check-in for every day that the roster reads. */
async function shareRecovery(deps: AppDeps, ids: string[]): Promise<void> {
  const dates = Array.from({ length: LOOKBACK_DAYS + 1 }, (_, ago) => daysAgo(deps, ago));
  const night = [
    ["sleepS", 27_000],
    ["hrvRmssdMs", 60],
    ["restingHr", 50],
  ] as const;
  const readings = dates.flatMap((date, ago) =>
    night.map(
      ([measure, value]): Reading => ({ date, measure, value: value + (ago % 5), method: "unstated", rank: [] }),
    ),
  );
  const answers = { sleep: 2, fatigue: 2, stress: 2, soreness: 2, pain: null };
  for (const athleteId of ids) {
    await deps.db.transact(async (tx) => {
      await setConsent(deps, tx, athleteId, { recovery: "shared" });
      await recordReadings(deps, tx, { athleteId, source: "garmin", readings, mode: "pushed", cause: "history" });
      const checkIns = dates.map((date) => ({ id: deps.newId(), athleteId, date, ...answers }));
      await tx.insertInto("checkIns").values(checkIns).execute();
    });
  }
}

/** Storing so many workouts would take too long, so rows are copied: in full for 60 days, and else only loads. */
async function copiesOf(deps: AppDeps, model: string): Promise<string[]> {
  const ids = await Promise.all(Array.from({ length: ROSTER }, () => newAthlete(deps)));
  const recently = daysAgo(deps, 60);
  const first = daysAgo(deps, ROSTER_DAYS);
  await deps.db.transact(async (tx) => {
    for (const id of ids) {
      await sql`
        insert into activities (id, athlete_id, start_time, local_date, sport, load, run_m, hidden, view)
        select ${id} || local_date, ${id}, start_time, local_date, sport, load, run_m, hidden,
          case when local_date >= ${recently} then view else '' end
        from activities where athlete_id = ${model} and hidden = 0 and local_date >= ${first}`.execute(tx);
      await sql`
        insert into results (activity_id, leg, athlete_id, local_date, start_time, sport, distance_m, active_s, load)
        select ${id} || local_date, leg, ${id}, local_date, start_time, sport, distance_m, active_s, load
        from results where athlete_id = ${model} and local_date >= ${recently}`.execute(tx);
      await sql`
        insert into recordings (id, athlete_id, source, item_id, activity_id, start_time, end_time, parts)
        select ${id} || item_id, ${id}, source, item_id, ${id} || item_id, start_time, end_time, parts
        from recordings where athlete_id = ${model} and end_time >= ${Date.parse(recently)}`.execute(tx);
      await sql`
        insert into plans (id, athlete_id, date, sport, duration_s, link)
        select ${id} || date, ${id}, date, sport, duration_s, link
        from plans where athlete_id = ${model} and date >= ${recently}`.execute(tx);
    }
  });
  return ids;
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
