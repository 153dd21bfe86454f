import FitParser from "fit-file-parser";
import { foundClub } from "./rig/club.ts";
import { burst, whileServing } from "./rig/drive.ts";
import { fileFor, OWN_FILE } from "./rig/files.ts";
import { printTable, type Row, shown } from "./rig/report.ts";
import { ENGINES, withRig } from "./rig/rig.ts";
import { scaled } from "./rig/scale.ts";

const WORKOUTS = scaled(500);
const STARTS = 3;
const PARSED = { warmUp: 10, timed: scaled(60) };

/** A server that has just started has compiled nothing, and has no thread and no plan ready. */
export function benchStart(): Promise<void> {
  return withRig(async (rig) => {
    const rows: Record<string, Row> = {};
    for (const engine of ENGINES) {
      const club = await foundClub(rig, await rig.install(engine), OWN_FILE ? STARTS * WORKOUTS : WORKOUTS, "rich");
      const starts: { ours: number; theirs: number }[] = [];
      while (starts.length < STARTS) {
        const theirs = await parsedASecond();
        const { perSecond } = await whileServing(club, (served) => burst(served, WORKOUTS));
        starts.push({ ours: perSecond, theirs });
      }
      rows[engine] = {
        "Workouts a second, each start": starts.map(({ ours }) => shown(ours)).join(", "),
        "fit-file-parser, files a second": starts.map(({ theirs }) => shown(theirs)).join(", "),
        "Times as many": starts.map(({ ours, theirs }) => shown(ours / theirs)).join(", "),
      };
    }
    printTable(rows);
  });
}

/** Warm, and doing nothing else. */
async function parsedASecond(): Promise<number> {
  const file = Buffer.from(fileFor("rich", 0));
  const parse = async (times: number): Promise<void> => {
    for (let done = 0; done < times; done++) await new FitParser({ force: false }).parseAsync(file);
  };
  await parse(PARSED.warmUp);
  const start = performance.now();
  await parse(PARSED.timed);
  return (1000 * PARSED.timed) / (performance.now() - start);
}
