import { foundClub, queuedJobs } from "./rig/club.ts";
import { flood } from "./rig/load.ts";
import { median, printTable, type Row } from "./rig/report.ts";
import { ENGINES, withRig } from "./rig/rig.ts";
import { scaled } from "./rig/scale.ts";

const ATHLETES = scaled(2000);
const WEBHOOKS = scaled(20_000);
const CONNECTIONS = 64;
const ROUNDS = 3;

/** Every webhook is signed and new, so each is verified and stored. Both servers get the same ones, in turns. */
export function benchIntake(): Promise<void> {
  return withRig(async (rig) => {
    const idle = await rig.startRival("idle-route");
    const rows: Record<string, Row> = {};
    for (const engine of ENGINES) {
      const club = await foundClub(rig, await rig.install(engine), ATHLETES);
      const server = await club.start("--role", "web");
      const [ours, theirs]: [number[], number[]] = [[], []];
      for (let round = 0; round <= ROUNDS; round++) {
        const webhooks = club.train(WEBHOOKS);
        theirs.push(WEBHOOKS / (await flood(idle.url, webhooks, CONNECTIONS)));
        ours.push(WEBHOOKS / (await flood(server.url, webhooks, CONNECTIONS)));
      }
      // A webhook that is ignored, or dropped as a repeat, gets a 200 too, and for less work.
      const [sent, queued] = [ours.length * WEBHOOKS, await queuedJobs(club, server)];
      if (queued < sent) throw new Error(`Only ${queued} of ${sent} webhooks were queued.`);
      await server.stop();

      const [stored, ignored] = [median(ours.slice(1)), median(theirs.slice(1))];
      rows[engine] = { "Stored a second": stored, "The empty route": ignored, "Share, %": (100 * stored) / ignored };
    }
    await idle.stop();
    printTable(rows);
  });
}
