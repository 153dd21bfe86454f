import { gzipSync } from "node:zlib";
import { expect, it } from "vitest";
import { generateFit } from "../../simulator/fit/generate.ts";
import { FIRST, fileOf, NOW, SECRET, SESSION, statusOf, stubbed, troubleIn, webhook } from "../testing/stub.ts";
import { DAY_MS } from "../time.ts";

const RIDE = {
  id: "i9",
  icu_athlete_id: "77",
  type: "Ride",
  trainer: true,
  source: "UPLOAD",
  strava_id: "16500112233",
  start_date: "2027-03-09T08:00:00Z",
  start_date_local: "2027-03-09T13:45:00",
  elapsed_time: 6300,
  feel: 1,
};
const STUB = { id: "i9", start_date_local: "2027-03-09T09:00:00", source: "GARMIN_CONNECT" };

it("reads a row whatever is missing, judges a stub by its source, and survives a row that makes no sense", async () => {
  const { provider, stub } = await stubbed("intervals");
  stub.answer([200, [RIDE, 7, { id: 16500112234, source: "STRAVA", start_date_local: "2027-03-08T07:30:00" }]]);
  expect(await provider.history.page(SESSION, { from: NOW - 9 * DAY_MS, to: NOW }, null)).toMatchObject({
    notices: [{ itemId: "i9", summary: { kind: "trainer", utcOffsetS: 20_700, distanceM: null, feel: 5 } }],
    withheld: [{ itemId: "16500112234", origin: "Strava" }],
    next: null,
  });
});

it("takes a file that is gzipped or bare", async () => {
  const { provider, stub } = await stubbed("intervals");
  const file = Buffer.from(generateFit({ start: NOW, durationS: 10 }));
  for (const body of [file, gzipSync(file)]) {
    stub.answer([200, RIDE], [200, body]);
    expect(file.equals((await provider.fetch(SESSION, fileOf("i9"), FIRST)).originals[0])).toBe(true);
  }
});

it("takes only a 404 for a deletion, and one barred workout for no refusal of the athlete", async () => {
  const { provider, stub } = await stubbed("intervals");
  const fetch = (...answers) => stub.answer(...answers) && provider.fetch(SESSION, fileOf("i9"), FIRST);
  expect(await fetch([404])).toEqual({ found: "deleted" });
  expect(await fetch([200, STUB])).toMatchObject({ found: "withheld" });
  expect(await fetch([403, {}], [200, []])).toMatchObject({ found: "withheld" });
  expect(await fetch([200, RIDE], [422, {}])).toMatchObject({ found: "summary" });
  expect(await troubleIn(fetch([403, {}], [403, {}]))).toEqual({ kind: "forbidden" });
  expect(await troubleIn(fetch([200, { ...RIDE, icu_athlete_id: "78" }]))).toEqual({ kind: "permanent" });
});

it("believes a webhook only with the secret, and keeps the secret out of its news", async () => {
  const { provider } = await stubbed("intervals");
  const events = ["ACTIVITY_DELETED", "CALENDAR_UPDATED"].map((type) => ({
    athlete_id: "i1",
    type,
    activity: { id: "i9" },
  }));
  expect(statusOf(provider, webhook({ secret: "guess", events }))).toBe(401);
  const delivery = provider.receive(webhook({ secret: SECRET, events }));
  expect(delivery).toMatchObject({ news: [{ notice: { revision: "current" } }], ignored: ["CALENDAR_UPDATED"] });
  expect(JSON.stringify(delivery)).not.toContain(SECRET);
});

it("polls within 15 minutes for a squad of 30, and inside a key's day for any", async () => {
  const { pollEveryMs } = (await stubbed("intervals")).provider.grants.key;
  expect(pollEveryMs(30)).toBeLessThanOrEqual(14 * 60_000);
  for (const athletes of [1, 30, 80]) expect(athletes * (DAY_MS / pollEveryMs(athletes) + 9)).toBeLessThan(4000);
});
