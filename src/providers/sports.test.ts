import { expect, it } from "vitest";
import { createSimulator } from "../simulator/simulator.ts";
import { configureProviders } from "./list.ts";
import { NOW, webhook } from "./testing/stub.ts";
import { DAY_MS } from "./time.ts";

/** What the provider says of each workout, apart from its file. */
async function summariesFrom(name, inputs) {
  const now = () => NOW;
  const simulator = createSimulator({ now });
  const transport = async ({ url, ...request }) => {
    const reply = await simulator.handle({ ...request, url: url.href });
    return { ...reply, body: Buffer.from(reply.body) };
  };
  const surprises = [];
  const onSurprise = (_name, surprise) => surprises.push(surprise);
  const [provider] = configureProviders(simulator.settings([name]), { now, transport, onSurprise }).providers;
  const remote = simulator.provider(name);
  const user = remote.addUser();
  const workouts = inputs.map((input) => remote.record(user, { durationS: 10, ...input }));
  const pushed = () =>
    provider.receive(webhook(remote.webhooksFor(workouts)[0].body, { pathSecret: remote.app.webhookSecret })).news;
  const notices = provider.reconciliation
    ? (await provider.history.page(user, { from: NOW - DAY_MS, to: NOW }, null)).notices
    : pushed().map(({ notice }) => notice);
  expect(surprises).toEqual([]);
  return workouts.map(({ id, summary: truth }) => ({ truth, ...notices.find(({ itemId }) => itemId === id).summary }));
}

it.each([
  {
    name: "garmin",
    run: "ULTRA_RUN OBSTACLE_RUN",
    "ride mountain": "ENDURO_MTB DOWNHILL_BIKING",
    "ride electric": "E_ENDURO_MTB E_BIKE_FITNESS",
    "ride trainer": "INDOOR_HANDCYCLING",
    "hike mountaineering": "MOUNTAINEERING",
    "ski crossCountry": "SKATE_SKIING_WS",
    "ski alpine": "RESORT_SKIING_SNOWBOARDING_WS",
    transition: "RUN_TO_BIKE_TRANSITION_V2",
    other: "WHEELCHAIR_PUSH_RUN WATERSKIING STAIR_CLIMBING NEW_SPORT",
  },
  {
    name: "polar",
    run: "OBSTACLE_COURSE_RACING ORIENTEERING OFFROADTRIATHLON_RUNNING",
    "ride mountain": "ORIENTEERING_MTB",
    "ride gravel": "GRAVEL",
    "ride trainer": "LES_MILLS_RPM LES_MILLS_SPRINT LES_MILLS_TRIP",
    "ski crossCountry": "BIATHLON ORIENTEERING_SKI",
    strength: "FUNCTIONAL_TRAINING KETTLEBELL CORE",
    yoga: "BODY_AND_MIND",
    other: "WATER_RUNNING RIDING KICKBIKE PARASPORTS_WATER_SKIING",
  },
  {
    name: "wahoo",
    ride: "0 14 70",
    "ride trainer": "21",
    run: "67",
    "run treadmill": "19",
    "run virtual": "71",
    walk: "7",
    "walk treadmill": "56",
    "hike mountaineering": "10",
    "ski alpine": "29",
    other: "17 255",
  },
  {
    name: "coros",
    run: "8/1 8/9",
    "ride electric": "9/3 9/5",
    "ski alpine": "21/1",
    "other snowboard": "21/2",
    "ski touring": "29/1",
    "yoga pilates": "43/2",
    other: "98/1",
  },
  { name: "suunto", walk: "0", "run track": "103", "ski touring": "31", "other elliptical": "55", other: "4" },
  { name: "strava", "ride gravel": "GravelRide", "ski roller": "RollerSki", other: "Workout" },
])("reads $name's sports", async ({ name, ...table }) => {
  const expected = Object.entries(table).flatMap(([meaning, codes]) => codes.split(" ").map((code) => [code, meaning]));
  const summaries = await summariesFrom(
    name,
    expected.map(([sportCode]) => ({ sportCode })),
  );
  expect(summaries.map(({ sport, kind }, at) => [expected[at][0], kind ? `${sport} ${kind}` : sport])).toEqual(
    expected,
  );
});

it.each([
  ["garmin", "run", ["calories", "descentM", "avgCadence"]],
  ["polar", "run", ["calories"]],
  ["strava", "run", ["avgCadence"]],
  ["suunto", "run", ["calories", "descentM"]],
  ["wahoo", "ride", ["calories", "avgCadence"]],
  ["coros", "run", ["calories", "avgCadence"]],
])("reads what %s says of a %s in Lapwing's units: %s", async (name, sport, figures) => {
  const [outdoors, indoors] = await summariesFrom(name, [
    { sport, durationS: 1200 },
    { sport, indoor: true },
  ]);
  for (const figure of figures) expect([figure, outdoors[figure]]).toEqual([figure, outdoors.truth[figure]]);
  expect(indoors).toMatchObject({ indoor: true, kind: sport === "run" ? "treadmill" : "trainer" });
});
