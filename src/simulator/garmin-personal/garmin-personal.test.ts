import { expect, it } from "vitest";
import { createSimulator } from "../simulator.ts";

it("exchanges its one key for a bare token, and is as fussy as Garmin about `accept`, pages and pace", async () => {
  const sim = createSimulator({ now: () => Date.UTC(2026, 4, 10) });
  const { LAPWING_GARMIN_PERSONAL_KEY: key, LAPWING_GARMIN_PERSONAL_API_URL: base } = sim.settings();
  const provider = sim.provider("garmin-personal");
  const { id } = provider.record(provider.addUnconnectedUser(), { durationS: 60 });
  const exchange = (given, accept = "*/*") =>
    sim.fetch(`${base}/personalapitoken-service/personal-api/personal-api-key/token`, {
      method: "POST",
      headers: { authorization: `ApiKey ${given}`, accept },
    });
  expect([(await exchange("other")).status, (await exchange(key, "application/json")).status]).toEqual([401, 406]);

  const headers = { authorization: `Bearer ${await (await exchange(key)).text()}`, accept: "*/*" };
  const get = (path) => sim.fetch(base + path, { headers });
  const zip = Buffer.from(await (await get(`/download-service/files/activity/${id}`)).arrayBuffer());
  expect([zip.toString("latin1", 0, 2), zip.readUInt32LE(18)]).toEqual(["PK", 0]);
  expect((await get("/activitylist-service/activities/search/activities")).status).toBe(500);
  provider.setLimits({ minute: 2 });
  expect(await (await get(`/activity-service/activity/${id}`)).json()).toMatchObject({ retryInSeconds: 60 });
});
