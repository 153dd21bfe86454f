import { setTimeout as sleep } from "node:timers/promises";
import { request } from "undici";
import type { SimUser } from "../../src/simulator/core/provider.ts";
import type { Webhook } from "../../src/simulator/core/wire.ts";
import type { Program } from "./program.ts";
import type { Installation, Rig } from "./rig.ts";

/** Athletes connected to Polar, in one installation. */
export interface Club extends Installation {
  /** Has the athletes, in turn, record a workout each that is new to them. Returns the signed webhooks, unsent. */
  train(workouts: number): Webhook[];
}

export async function foundClub(rig: Rig, installation: Installation, athletes: number): Promise<Club> {
  const polar = rig.sim.provider("polar");
  const users: SimUser[] = Array.from({ length: athletes }, () => polar.addUser());
  const server = await installation.start();
  const call = apiOf(installation, server);

  const unenrolled = users.values();
  async function enrol(): Promise<void> {
    for (const user of unenrolled) {
      const { id } = await call<{ id: string }>("POST", "/v1/athletes", { name: "Made up", timeZone: "Europe/Madrid" });
      await call("PUT", `/v1/athletes/${id}/thresholds/2020-01-01`, { ftpW: 250, runPaceSPerKm: 270 });
      await call("POST", `/v1/athletes/${id}/connections`, { provider: "polar", ...user });
    }
  }
  await Promise.all(Array.from({ length: 32 }, enrol));
  while ((await queuedJobs(installation, server)) > 0) await sleep(100);
  await server.stop();

  let trained = 0;
  return {
    ...installation,
    train: (workouts) =>
      Array.from({ length: workouts }, () => {
        const [round, place] = [Math.floor(trained / athletes), trained++ % athletes];
        const user = users[place] ?? polar.addUser();
        return polar.webhooksFor(polar.record(user, { file: rig.fileFor(round + (place % 2)) }));
      }).flat(),
  };
}

export async function queuedJobs(installation: Installation, server: Program): Promise<number> {
  const { lanes } = await apiOf(installation, server)<{ lanes: { queued: number }[] }>("GET", "/v1/status");
  return lanes.reduce((sum, lane) => sum + lane.queued, 0);
}

type Call = <Reply>(method: "GET" | "POST" | "PUT", path: string, body?: object) => Promise<Reply>;

function apiOf({ authorization }: Installation, server: Program): Call {
  return async (method, path, body) => {
    const headers = { authorization, ...(body && { "content-type": "application/json" }) };
    const reply = await request(server.url + path, { method, headers, body: JSON.stringify(body) });
    const text = await reply.body.text();
    if (reply.statusCode >= 300) throw new Error(`${method} ${path}: ${text}`);
    return JSON.parse(text || "null");
  };
}
