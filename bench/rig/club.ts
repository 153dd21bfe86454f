import { setTimeout as sleep } from "node:timers/promises";
import type { SimUser } from "../../src/simulator/core/provider.ts";
import type { Webhook } from "../../src/simulator/core/wire.ts";
import { apiOf } from "./api.ts";
import { type FileKind, fileFor } from "./files.ts";
import type { Program } from "./program.ts";
import type { Installation, Rig } from "./rig.ts";

/** Athletes connected to Polar, in one installation. */
export interface Club extends Installation {
  athleteIds: string[];
  /** Has the athletes, in turn, record a workout each that is new to them. Returns the signed webhooks, unsent. */
  train(workouts: number): Webhook[];
}

export async function foundClub(
  rig: Rig,
  installation: Installation,
  athletes: number,
  files: FileKind = "lean",
): Promise<Club> {
  const polar = rig.sim.provider("polar");
  const users: SimUser[] = Array.from({ length: athletes }, () => polar.addUser());
  const server = await installation.start();
  const call = apiOf(server.url, { authorization: installation.authorization });
  const athleteIds: string[] = [];

  const unenrolled = users.values();
  async function enrol(): Promise<void> {
    for (const user of unenrolled) {
      const { id } = await call<{ id: string }>("POST", "/v1/athletes", { name: "Made up", timeZone: "Europe/Madrid" });
      await call("PUT", `/v1/athletes/${id}/thresholds/2020-01-01`, { ftpW: 250, runPaceSPerKm: 270 });
      await call("POST", `/v1/athletes/${id}/connections`, { provider: "polar", ...user });
      athleteIds.push(id);
    }
  }
  await Promise.all(Array.from({ length: 32 }, enrol));
  while ((await queuedJobs(installation, server)) > 0) await sleep(100);
  await server.stop();

  let trained = 0;
  return {
    ...installation,
    athleteIds,
    train: (workouts) =>
      Array.from({ length: workouts }, () => {
        const [round, place] = [Math.floor(trained / athletes), trained++ % athletes];
        const user = users[place] ?? polar.addUser();
        return polar.webhooksFor(polar.record(user, { file: fileFor(files, round + (place % 2)) }));
      }).flat(),
  };
}

export async function queuedJobs({ authorization }: Installation, server: Program): Promise<number> {
  const { lanes } = await apiOf(server.url, { authorization })<{ lanes: { queued: number }[] }>("GET", "/v1/status");
  return lanes.reduce((sum, lane) => sum + lane.queued, 0);
}
