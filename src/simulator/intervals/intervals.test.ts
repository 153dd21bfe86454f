import { expect, it } from "vitest";
import { rig } from "../testing/rig.ts";
import { describeSimulated } from "../testing/suite.ts";

const MANNERS = {
  name: "intervals",
  credentialsInBody: true,
  consentFields: { scope: "ACTIVITY:READ" },
  probe: () => "/athlete/0",
};

describeSimulated(MANNERS);

it("gives each key limits of its own, and lets it read only those who share with its owner", async () => {
  const { sim, api } = rig(MANNERS);
  const provider = sim.provider("intervals");
  const [coach, athlete] = [provider.addUnconnectedUser(), provider.addUnconnectedUser()];
  const list = (user) =>
    api("", `/athlete/${athlete.providerUserId}/activities?oldest=2026-01-01`, {
      headers: { authorization: `Basic ${btoa(`API_KEY:${provider.byKey(user).apiKey}`)}` },
    });
  provider.setLimits({ day: 2 });
  expect((await list(coach)).status).toBe(403);
  provider.share(athlete, coach, "WRITE");
  expect((await list(coach)).headers.get("x-ratelimit-remaining")).toBe("2498,0");
  expect([(await list(coach)).status, (await list(athlete)).status]).toEqual([429, 200]);
});
