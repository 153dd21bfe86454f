import { expect, it } from "vitest";
import { FIRST, fileOf, NOW, SESSION, stubbed, troubleIn } from "../testing/stub.ts";
import { DAY_MS } from "../time.ts";

const withKey = () => stubbed("garmin-personal", { KEY: "GCDC_made-up" });
const DETAIL = {
  activityName: "Typed in",
  activityTypeDTO: { typeKey: "skate_skiing_ws" },
  summaryDTO: { startTimeGMT: "2027-03-09T08:00:00.0", startTimeLocal: "2027-03-09T03:00:00.0", duration: 600.4 },
};

it("connects an account whose token and profile say little", async () => {
  const { provider, stub } = await withKey();
  stub.answer([200, "a.b.c\n"], [200, { timeZone: "Europe/Madrid" }]);
  expect(await provider.grants.key.open(null)).toMatchObject({
    owner: { providerUserId: "owner" },
    tokens: { accessToken: "a.b.c", expiresAt: NOW + DAY_MS },
  });
});

it.each([400, 401, 403, 406])("blames the operator's key for a %i from the exchange", async (status) => {
  const { provider, stub } = await withKey();
  stub.answer([status, { error: "invalid_key" }]);
  expect(await troubleIn(provider.grants.key.open(null))).toEqual({ kind: "misconfigured" });
});

it.each([[404], [204], [200]])("takes an empty %i as no file, and keeps the totals", async (status) => {
  const { provider, stub } = await withKey();
  stub.answer([200, DETAIL], [status]);
  expect(await provider.fetch(SESSION, fileOf("9"), FIRST)).toMatchObject({
    found: "summary",
    summary: { kind: "crossCountry", startTime: Date.UTC(2027, 2, 9, 8), utcOffsetS: -18_000 },
  });
});

it("waits for as long as a refusal's body says", async () => {
  const { provider, stub } = await withKey();
  stub.answer([429, { count: 101, limit: 100, retryInSeconds: 41 }]);
  expect(await troubleIn(provider.grants.check(SESSION))).toEqual({ kind: "limited", until: NOW + 41_000 });
});
