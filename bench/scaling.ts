import { type Club, foundClub } from "./rig/club.ts";
import { burst, inTurns, whileServing } from "./rig/drive.ts";
import { flood } from "./rig/load.ts";
import { median, printTable, type Row } from "./rig/report.ts";
import { ENGINES, withRig } from "./rig/rig.ts";
import { scaled } from "./rig/scale.ts";

const BURST = scaled(500);
const BURSTS = 3;
const BACKLOG = { warmUp: scaled(1000), measured: scaled(2000) };

type Found = (athletes: number) => Promise<Club>;

/** Each returns the milliseconds a workout at that size, and at ten times that. */
const DIMENSIONS: Record<string, (found: Found) => Promise<number[]>> = {
  "1,000 athletes": async (found) => costsInTurns([await found(1000), await found(10_000)]),
  "20 workouts each": async (found) => costsInTurns([await withHistory(found, 20), await withHistory(found, 200)]),
  "5,000 queued": async (found) => {
    const clubs = [await withBacklog(found, 5000), await withBacklog(found, 50_000)];
    const costs: number[] = [];
    // A backlog drains by itself, so these two cannot take turns.
    for (const club of clubs) costs.push(await costOfDraining(club));
    return costs;
  },
};

export function benchScaling(): Promise<void> {
  return withRig(async (rig) => {
    for (const engine of ENGINES) {
      const found: Found = async (athletes) => foundClub(rig, await rig.install(engine), scaled(athletes));
      const rows: Record<string, Row> = {};
      for (const [name, measure] of Object.entries(DIMENSIONS)) {
        const [small = Number.NaN, large = Number.NaN] = await measure(found);
        rows[name] = { "ms a workout": small, "At ten times": large, Ratio: large / small };
      }
      printTable(rows, engine);
    }
  });
}

async function costsInTurns(clubs: Club[]): Promise<number[]> {
  const costs = await inTurns(clubs, BURSTS, (served) => burst(served, BURST));
  return costs.map((bursts) => median(bursts.map(({ perSecond }) => 1000 / perSecond)));
}

async function withHistory(found: Found, workoutsEach: number): Promise<Club> {
  const athletes = 100;
  const club = await found(athletes);
  await whileServing(club, (served) => burst(served, scaled(athletes) * workoutsEach));
  return club;
}

async function withBacklog(found: Found, queued: number): Promise<Club> {
  const club = await found(500);
  const web = await club.start("--role", "web");
  await flood(web.url, club.train(scaled(queued)), 64);
  await web.stop();
  return club;
}

function costOfDraining(club: Club): Promise<number> {
  return whileServing(club, async ({ feed }) => {
    const start = await feed.shown(BACKLOG.warmUp);
    return ((await feed.shown(BACKLOG.measured)) - start) / BACKLOG.measured;
  });
}
