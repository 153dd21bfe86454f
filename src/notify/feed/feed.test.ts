import ICAL from "ical.js";
import { expect, it } from "vitest";
import { apiAt } from "../../testing/api.ts";
import { testApp } from "../../testing/app.ts";
import { signedIn } from "../../testing/people.ts";

const AWKWARD = `Cuestas; 6×400, «fuerte» \\ ${"🏃‍♀️ñ".repeat(20)}`;
const INJECTED = "Knee\r\nEND:VEVENT\rBEGIN:VEVENT\nSUMMARY:Planted";

async function club() {
  const app = await testApp("sqlite", { providers: [] });
  const coach = await signedIn(app, ["coach"]);
  const athlete = await signedIn(app, ["athlete"], { coach });
  const own = `/v1/athletes/${athlete.athleteId}`;
  return { app, coach, athlete, own, feeds: `${own}/calendar-feeds` };
}

async function eventsAt({ url }) {
  const reply = await fetch(url);
  const text = await reply.text();
  expect(reply.headers.get("content-type")).toBe("text/calendar; charset=utf-8");
  expect(text.split("\r\n").filter((line) => Buffer.byteLength(line) > 75 || /[\r\n]/.test(line))).toEqual([]);
  return new ICAL.Component(ICAL.parse(text)).getAllSubcomponents("vevent").map((part) => {
    const { uid, summary, description, startDate, endDate } = new ICAL.Event(part);
    return { uid, summary, description, days: `${startDate} ${endDate}` };
  });
}

it("gives another parser the plans, races and days, under ids that last, with notes only if asked", async () => {
  const { coach, athlete, own, feeds } = await club();
  const bare = await athlete.ok("POST", feeds);
  expect(await eventsAt(bare)).toEqual([]);
  const plan = await coach.ok("POST", `${own}/plans`, {
    date: "2026-12-31",
    sport: "run",
    name: AWKWARD,
    notes: INJECTED,
    workout: "30 min easy",
  });
  await coach.ok("POST", `${own}/races`, {
    date: "2027-03-28",
    sport: "run",
    name: "City",
    distanceM: 42_195,
    goalS: 11_109,
  });
  await coach.ok("POST", `${own}/marks`, {
    kind: "away",
    startDate: "2026-11-20",
    endDate: "2026-11-22",
    text: "Knee",
  });
  await coach.ok("POST", `${own}/marks`, { kind: "note", startDate: "2026-11-23", text: "Knee scan" });

  const events = await eventsAt(bare);
  expect(events).toMatchObject([
    {
      summary: `${AWKWARD} · 30 min`,
      days: "2026-12-31 2027-01-01",
      description: expect.stringContaining("30 min easy"),
    },
    {
      summary: "Race: City · 42.2 km",
      days: "2027-03-28 2027-03-29",
      description: expect.stringContaining("Goal 3:05:09"),
    },
    { summary: "Away", days: "2026-11-20 2026-11-23" },
  ]);
  expect(JSON.stringify(events)).not.toContain("Knee");

  await coach.ok("PATCH", `/v1/plans/${plan.id}`, { date: "2027-01-02", name: null });
  const full = await athlete.ok("POST", feeds, { notes: true, language: "es" });
  expect(await eventsAt(full)).toMatchObject([
    {
      uid: events[0].uid,
      summary: "Carrera · 30 min",
      days: "2027-01-02 2027-01-03",
      description: expect.stringContaining("Planted"),
    },
    { uid: events[1].uid },
    { uid: events[2].uid, description: expect.stringContaining("Knee") },
    { summary: "Nota · Knee scan" },
  ]);
  await coach.ok("DELETE", `/v1/plans/${plan.id}`);
  expect(await eventsAt(full)).toHaveLength(3);
  expect((await fetch(bare.url)).status).toBe(404);
});

it("tells its address to its maker alone, and ends for good when it is revoked or they lose access", async () => {
  const { app, coach, athlete, own, feeds } = await club();
  const made = [];
  const make = async (by) => made[made.push(await by.ok("POST", feeds)) - 1];
  const statusOf = async ({ url }) => (await fetch(url)).status;
  const share = () => athlete.ok("PUT", `${own}/coaches/${coach.id}`);
  const [athletes, coaches] = [await make(athlete), await make(coach)];
  expect((await coach.ok("GET", feeds)).items).toEqual([coaches]);
  expect((await athlete.ok("GET", feeds)).items).toEqual([athletes, { ...coaches, own: false, url: null }]);
  expect((await coach.call("DELETE", `${feeds}/${athletes.id}`)).status).toBe(404);

  const losses = [
    (feed) => athlete.ok("DELETE", `${feeds}/${feed.id}`),
    () => athlete.ok("DELETE", `${own}/coaches/${coach.id}`),
    async () => {
      for (const roles of [[], ["coach"]]) await app.ok("PUT", `/v1/people/${coach.id}/roles`, { roles });
    },
  ];
  for (const lose of losses) {
    const feed = await make(coach);
    expect(await statusOf(feed)).toBe(200);
    await lose(feed);
    await share();
    expect(await statusOf(feed)).toBe(404);
  }
  const key = await app.ok("POST", "/v1/keys", { name: "An app" });
  const keys = await make(apiAt(app.url, { authorization: `Bearer ${key.key}` }));
  await app.ok("DELETE", `/v1/keys/${key.id}`);
  expect([await statusOf(keys), await statusOf(athletes)]).toEqual([404, 200]);

  const written = JSON.stringify([app.logged, await app.deps.db.selectFrom("calendarFeeds").selectAll().execute()]);
  for (const { url } of made) expect(written).not.toContain(url.split("/").at(-2));
  const [last, apps] = [await make(coach), await make(app)];
  await app.ok("DELETE", `/v1/people/${athlete.id}`);
  await app.ok("PUT", `/v1/profiles/${athlete.athleteId}/coaches/${coach.id}`);
  expect(await Promise.all([athletes, last, apps].map(statusOf))).toEqual([404, 404, 200]);
  await app.ok("DELETE", own);
  expect(await statusOf(apps)).toBe(404);
});
