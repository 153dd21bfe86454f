import { zipFile } from "../../src/formats/testing/zip-file.ts";
import type { Copy } from "../model/facts.ts";
import type { Api } from "../observer.ts";
import type { OwnWay, Take } from "./plan.ts";

const APP = "made-up-app";

export const SOURCES: Record<OwnWay, string> = { upload: "upload", export: "upload", app: APP, hand: "manual" };

/** Sends a workout to Lapwing's own API. It can be sent again. */
export async function sendOwn(api: Api, athleteId: string, way: OwnWay, take: Take, copy: Copy): Promise<void> {
  const path = `/v1/athletes/${athleteId}`;
  const totals = { sport: take.sport, startTime: new Date(take.start).toISOString(), activeS: take.durationS };
  if (way === "upload") await api("POST", `${path}/uploads`, take.file);
  if (way === "export") await api("POST", `${path}/uploads`, await zipFile({ "activities/1.fit": take.file }));
  if (way === "app") await api("PUT", `${path}/sources/${APP}/workouts/${copy.id}`, totals);
  if (way === "hand") copy.id = (await api("POST", `${path}/activities`, totals)).recordings[0].sourceId;
}
