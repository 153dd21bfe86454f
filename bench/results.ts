import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { sql } from "kysely";
import pino from "pino";
import { type AppDeps, openApp } from "../src/app/app.ts";
import { createAthlete } from "../src/athletes/athletes.ts";
import { storeDigested } from "../src/calendar/figures/testing/workouts.ts";
import { type DigestedWorkout, digestWorkouts } from "../src/calendar/recording.ts";
import { curveBetween } from "../src/calendar/results/curves.ts";
import { bestEffortsOf } from "../src/calendar/results/efforts.ts";
import { newBestsIn } from "../src/calendar/results/new-bests.ts";
import { notesOn } from "../src/calendar/results/notes.ts";
import { volumeOf } from "../src/calendar/results/volume.ts";
import { type ActivityFilter, listActivities } from "../src/calendar/search.ts";
import { readWorkout } from "../src/formats/read.ts";
import { chunks } from "../src/platform/batch.ts";
import { DAY } from "../src/platform/clock.ts";
import { generateFit } from "../src/simulator/fit/generate.ts";
import { dateOf } from "../src/training/dates.ts";
import { onEachEngine } from "./rig/engines.ts";
import { median, printTable, type Row, shown } from "./rig/report.ts";
import { scaled } from "./rig/scale.ts";
import { daysLater } from "./rig/seasoned-club.ts";

const TEN_YEARS = 3653;
const CLUB = { athletes: scaled(300), days: 600 };
const AT_ONCE = 50;
const RUNS = 7;
const TODAY = Math.floor(Date.now() / DAY);

export function benchResults(): Promise<void> {
  return onEachEngine(measureOn);
}

async function measureOn(engine: string, settings: Record<string, string>): Promise<void> {
  const folder = mkdtempSync(join(tmpdir(), "lapwing-bench-"));
  const app = await openApp({ LAPWING_DATA_DIR: folder, ...settings }, { log: pino({ level: "silent" }) });
  try {
    const { deps } = app;
    const veteran = await storeDecade(deps);
    await storeClub(deps, veteran.id);
    console.log(`${engine}: ten years of daily runs, each with its plan.`);
    printTable(await tableOf(readings(deps, veteran)));
    console.log(`${engine}: among ${shown(CLUB.athletes * CLUB.days)} more.`);
    printTable(await tableOf(searches(deps, veteran.id)));
  } finally {
    await app.close();
    rmSync(folder, { recursive: true });
  }
}

type Tasks = Record<string, () => Promise<unknown>>;
type Veteran = { id: string; usualId: string; recordId: string };

function readings(deps: AppDeps, { id, usualId, recordId }: Veteran): Tasks {
  const { db } = deps;
  return {
    "Volume and zones by week": async () => [await volumeOf(deps, id, { by: "week" }), await notesOn(db, id, {})],
    "Pace curve": async () => [await curveBetween(db, id, { sport: "run", kind: "speed" }), await notesOn(db, id, {})],
    "Best efforts": () => bestEffortsOf(db, id, {}),
    "New bests of a usual run": () => newBestsIn(db, usualId),
    "New bests of a record": () => newBestsIn(db, recordId),
  };
}

/** A search that finds nothing has the most to pass over. */
function searches({ db }: AppDeps, athleteId: string): Tasks {
  const everyone = db.selectFrom("athletes").select("athletes.id").where("erasingSince", "is", null);
  const search = (filter: ActivityFilter) => () => listActivities(db, everyone, { ...filter, limit: 50 });
  return {
    "No filter": search({}),
    "A sport that nobody does": search({ sport: "yoga" }),
    "An old date": search({ to: dateOf(TODAY - CLUB.days + 10) }),
    "A name that none has": search({ name: "made-up marathon" }),
    "A distance that none has": search({ minDistanceM: 100_000 }),
    "A name in one athlete's ten years": () => listActivities(db, athleteId, { name: "marathon", limit: 50 }),
  };
}

async function tableOf(tasks: Tasks): Promise<Record<string, Row>> {
  const rows: Record<string, Row> = {};
  for (const [name, task] of Object.entries(tasks)) {
    await task();
    const costs: Cost[] = [];
    for (let run = 0; run < RUNS; run++) costs.push(await costOf(task));
    const of = (measure: keyof Cost): number => median(costs.map((cost) => cost[measure]));
    rows[name] = {
      ms: of("ms"),
      "CPU ms": of("cpuMs"),
      "Longest stall, ms": of("stallMs"),
      "Its CPU ms": of("stallCpuMs"),
    };
  }
  return rows;
}

interface Cost {
  ms: number;
  /** Of this process, so not counting PostgreSQL's. */
  cpuMs: number;
  /** The longest that a webhook would have waited for the event loop. */
  stallMs: number;
  /** The most CPU time between two turns of the loop, which other work on the machine does not lengthen. */
  stallCpuMs: number;
}

function reading(): { ms: number; cpuMs: number } {
  const { user, system } = process.cpuUsage();
  return { ms: performance.now(), cpuMs: (user + system) / 1000 };
}

async function costOf(task: () => Promise<unknown>): Promise<Cost> {
  const start = reading();
  const turns = [start];
  const ticking = setInterval(() => turns.push(reading()), 1);
  JSON.stringify(await task());
  const end = reading();
  clearInterval(ticking);
  await setTimeout(5);
  const longest = (clock: keyof typeof end): number =>
    Math.max(...turns.map((turn, index) => (turns[index + 1] ?? end)[clock] - turn[clock]));
  return {
    ms: end.ms - start.ms,
    cpuMs: end.cpuMs - start.cpuMs,
    stallMs: longest("ms"),
    stallCpuMs: longest("cpuMs"),
  };
}

async function newAthlete(deps: AppDeps): Promise<string> {
  return (await deps.db.transact((tx) => createAthlete(deps, tx, { name: "Made-up athlete", timeZone: "UTC" }))).id;
}

async function digested(durationS: number, intensity: number): Promise<DigestedWorkout> {
  const file = generateFit({ start: TODAY * DAY, durationS, intensity, power: true, seed: durationS });
  return digestWorkouts([{ ...(await readWorkout(file)), name: `Made-up run of ${durationS / 60} minutes` }]);
}

/** A week of files is read once, and stored again for each week. Yesterday's run beats them all. */
async function storeDecade(deps: AppDeps): Promise<Veteran> {
  const id = await newAthlete(deps);
  const week = await Promise.all([40, 45, 50, 60, 70, 80, 120].map((minutes) => digested(minutes * 60, 0.75)));
  const record = await digested(3600, 1);
  const days = Array.from({ length: TEN_YEARS }, (_, index) => index + 1);
  const ids: string[] = [];
  for (const some of chunks(days, AT_ONCE)) {
    const stored = some.map((ago) =>
      storeDigested(deps, id, daysLater(ago === 1 ? record : (week[ago % 7] ?? record), -ago)),
    );
    ids.push(...(await Promise.all(stored)).map((activity) => activity.id));
    const plans = some.map((ago) => ({
      id: deps.newId(),
      athleteId: id,
      date: dateOf(TODAY - ago),
      sport: "run",
      durationS: 3600,
      adjusted: 0 as const,
    }));
    await deps.db.transact((tx) => tx.insertInto("plans").values(plans).execute());
  }
  return { id, recordId: ids[0] ?? "", usualId: ids[1] ?? "" };
}

/** Copies of the model's rows, a day at a time, so that each athlete's lie scattered as they would in life. */
async function storeClub(deps: AppDeps, model: string): Promise<void> {
  await Promise.all(Array.from({ length: CLUB.athletes }, () => newAthlete(deps)));
  for (let ago = CLUB.days; ago > 0; ago--) {
    await deps.db.transact((tx) =>
      sql`
        insert into activities (id, athlete_id, start_time, local_date, sport, load, distance_m, search_name, hidden, view)
        select local_date || athletes.id, athletes.id, start_time, local_date, sport, load, distance_m, search_name, hidden, view
        from activities, athletes
        where athlete_id = ${model} and hidden = 0 and local_date = ${dateOf(TODAY - ago)} and athletes.id <> ${model}`.execute(
        tx,
      ),
    );
  }
  if (deps.db.engine === "postgres") await sql`vacuum analyze`.execute(deps.db);
}
