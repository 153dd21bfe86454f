import { type Club, foundClub } from "./rig/club.ts";
import { burst, type Cost, inTurns } from "./rig/drive.ts";
import { figure, median, verdict } from "./rig/report.ts";
import { CONTENDERS, type Contender, OWN_FILE, withRig } from "./rig/rig.ts";

const ATHLETES = 500;
/** Each burst takes a few seconds on either side. */
const WORKOUTS: Record<Contender, number> = { baseline: 200, SQLite: 1500, PostgreSQL: 1500 };
const BURSTS = 3;

function workoutsInAll(contender: Contender): number {
  return (BURSTS + 1) * WORKOUTS[contender];
}

export function benchThroughput(): Promise<void> {
  return withRig(async (rig) => {
    const clubs: Club[] = [];
    for (const contender of CONTENDERS) {
      clubs.push(await foundClub(rig, await rig.install(contender), OWN_FILE ? workoutsInAll(contender) : ATHLETES));
    }
    const bytesBefore = await Promise.all(clubs.map((club) => club.databaseBytes()));
    const costs = await inTurns(clubs, BURSTS, (served) => burst(served, WORKOUTS[served.club.contender]));
    const typical = (index: number, field: keyof Cost): number => median(costs[index]?.map((cost) => cost[field]));

    const rows: Record<string, object> = {};
    for (const [index, { contender, databaseBytes }] of clubs.entries()) {
      const ratio = typical(index, "perSecond") / typical(0, "perSecond");
      const grownBytes = (await databaseBytes()) - (bytesBefore[index] ?? 0);
      rows[contender] = {
        "workouts/s": figure(typical(index, "perSecond")),
        "CPU ms each": figure(typical(index, "cpuMsEach")),
        "database kB each": figure(grownBytes / workoutsInAll(contender) / 1000),
        ...(index > 0 && { ratio: figure(ratio), "10 times": verdict(ratio >= 10) }),
      };
    }
    console.table(rows);
  });
}
