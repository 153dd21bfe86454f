import { describe, expect, it } from "vitest";
import { configureProviders, factsOf } from "./list.ts";
import { FIRST, fileOf, NOW, SESSION } from "./testing/stub.ts";

const context = { now: () => NOW };
const polar = { LAPWING_POLAR_CLIENT_ID: "a", LAPWING_POLAR_CLIENT_SECRET: "b" };

describe("provider settings", () => {
  it("turn on nothing that needs a client id without one", () => {
    const env = { LAPWING_GARMIN_CLIENT_ID: " ", LAPWING_POLAR_CLIENT_SECRET: "b" };
    expect(configureProviders(env, context)).toMatchObject({ providers: [{ name: "intervals" }], problems: [] });
    expect(configureProviders({ ...env, LAPWING_INTERVALS_KEYS: "false" }, context).providers).toEqual([]);
  });

  it("list every problem, and keep the providers that have none", () => {
    const env = { ...polar, LAPWING_SUUNTO_CLIENT_ID: "a", LAPWING_SUUNTO_API_URL: "localhost:80" };
    const { providers, problems } = configureProviders(env, context);
    expect(providers.map(({ name }) => name)).toEqual(["polar", "intervals"]);
    expect(problems.map((problem) => problem.split(" ")[0]).sort()).toEqual(
      ["API_URL", "CLIENT_SECRET", "SUBSCRIPTION_KEY", "WEBHOOK_SECRET"].map((key) => `LAPWING_SUUNTO_${key}`),
    );
  });

  it.each([undefined, "false", "yes"])("keep Strava off when approval is %s", (approved) => {
    const env = {
      LAPWING_STRAVA_CLIENT_ID: "a",
      LAPWING_STRAVA_CLIENT_SECRET: "b",
      LAPWING_STRAVA_WEBHOOK_SECRET: "c",
    };
    expect(configureProviders({ ...env, LAPWING_STRAVA_APPROVED: approved }, context)).toMatchObject({
      providers: [{ name: "intervals" }],
      problems: [expect.stringMatching(/^LAPWING_STRAVA_APPROVED/)],
    });
  });

  it("forgive a trailing slash or newline, and send calls through the given transport", async () => {
    const transport = async ({ url }) => ({ status: 200, headers: {}, body: Buffer.from(url.href) });
    const env = { ...polar, LAPWING_POLAR_API_URL: "http://polar.test/v3/\n" };
    const [provider] = configureProviders(env, { ...context, transport }).providers;
    const { originals } = await provider.fetch(SESSION, fileOf("a/b"), FIRST);
    expect(String(originals[0])).toBe("http://polar.test/v3/exercises/a%2Fb/fit");
  });
});

it.each([
  ["garmin", "Edge 540", "Garmin Edge 540"],
  ["garmin", "garmin fenix 8", "Garmin fenix 8"],
  ["polar", null, "Polar"],
  ["strava", "Garmin Edge 540", "Powered by Strava, Garmin Edge 540"],
])("credits %s for a recording from %s while it is off", (name, device, text) => {
  expect(factsOf(name).attribution({ itemId: "1", device }).text).toBe(text);
});
