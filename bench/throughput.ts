import { type Club, foundClub } from "./rig/club.ts";
import { onDisk } from "./rig/disk.ts";
import { burst, type Cost, inTurns } from "./rig/drive.ts";
import { type FileKind, OWN_FILE } from "./rig/files.ts";
import { median, printTable, type Row } from "./rig/report.ts";
import { CONTENDERS, type Contender, type Rig, withRig } from "./rig/rig.ts";
import { scaled } from "./rig/scale.ts";

const ATHLETES = scaled(500);
const BURSTS = 3;
/** Each burst takes a few seconds on either side. */
const WORKOUTS: Record<FileKind, { baseline: number; ours: number }> = {
  rich: { baseline: scaled(100), ours: scaled(1000) },
  lean: { baseline: scaled(200), ours: scaled(1500) },
};

export function benchThroughput(): Promise<void> {
  return withRig(async (rig) => {
    printTable(await throughputWith(rig, "rich"), OWN_FILE ? "Your file" : "Rich files");
    if (!OWN_FILE) printTable(await throughputWith(rig, "lean"), "Lean files");
  });
}

async function throughputWith(rig: Rig, kind: FileKind): Promise<Record<string, Row>> {
  const inBurst = (contender: Contender): number => WORKOUTS[kind][contender === "Baseline" ? "baseline" : "ours"];
  const inAll = (contender: Contender): number => (BURSTS + 1) * inBurst(contender);
  const rows: Record<string, Row> = {};

  for (const delayMs of rig.disk.delays) {
    const clubs: Club[] = [];
    for (const contender of CONTENDERS) {
      clubs.push(await foundClub(rig, await rig.install(contender), OWN_FILE ? inAll(contender) : ATHLETES, kind));
    }
    const bytesBefore = await Promise.all(clubs.map((club) => club.databaseBytes()));
    rig.disk.delayBy(delayMs);
    const costs = await inTurns(clubs, BURSTS, (served) => burst(served, inBurst(served.club.contender)));
    rig.disk.delayBy(0);
    const typical = (index: number, field: keyof Cost): number => median(costs[index]?.map((cost) => cost[field]));

    for (const [index, { contender, databaseBytes }] of clubs.entries()) {
      const grownBytes = (await databaseBytes()) - (bytesBefore[index] ?? 0);
      rows[onDisk(contender, delayMs)] = {
        "Workouts a second": typical(index, "perSecond"),
        "Times the baseline": index > 0 ? typical(index, "perSecond") / typical(0, "perSecond") : undefined,
        "CPU ms each": typical(index, "cpuMsEach"),
        "Syncs each": typical(index, "syncsEach"),
        "Database kB each": grownBytes / inAll(contender) / 1000,
      };
    }
  }
  return rows;
}
