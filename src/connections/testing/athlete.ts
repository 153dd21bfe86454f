import { sql } from "kysely";
import { expect } from "vitest";
import { HOUR, SECOND } from "../../platform/clock.ts";
import { dataTables, rawRows } from "../../platform/db/catalog.ts";
import type { Engine } from "../../platform/db/database.ts";
import { configureProviders } from "../../providers/list.ts";
import { type Provider, takesConsent } from "../../providers/provider.ts";
import type { SimProvider, SimUser } from "../../simulator/core/provider.ts";
import type { SimWorkout, WorkoutInput } from "../../simulator/core/workout.ts";
import { type ConsentChoice, createSimulator } from "../../simulator/simulator.ts";
import type { Answer } from "../../testing/api.ts";
import { type TestApp, type TestAppOptions, testApp } from "../../testing/app.ts";
import type { UnknownDaysView } from "../unknown-days.ts";
import type { ConnectionView } from "../view.ts";

/** For choosing tests by what each can do. None of these is ever called. */
const ALL: Provider[] = configureProviders(createSimulator().settings(), { now: () => 0 }).providers;
/** Those that connect by consent and send webhooks. */
export const PROVIDERS = ALL.filter(({ grants }) => takesConsent(grants));
/** Those that connect by a key and are polled. */
export const KEYED = ALL.filter(({ grants }) => grants.key);

export function namesOf(able: (provider: Provider) => unknown = () => true): string[] {
  return PROVIDERS.filter(able).map(({ name }) => name);
}

/** For behaviour that is the same whichever provider shows it. */
export function oneThat(able: (provider: Provider) => unknown): string {
  const [name] = namesOf(able);
  if (!name) throw new Error(`No provider fits ${able}.`);
  return name;
}

/** A made-up athlete with a simulated provider. */
export interface Scene {
  app: TestApp;
  provider: Provider;
  remote: SimProvider;
  athleteId: string;
  user: SimUser;
  /** A short workout that overlaps no other, announced by webhook. */
  finish(input?: WorkoutInput): Promise<SimWorkout>;
  /** The same, with no webhook. */
  record(input?: WorkoutInput): SimWorkout;
  connection(): Promise<ConnectionView>;
  /** The provider's id for each recording of each activity, oldest first. */
  calendar(): Promise<string[]>;
  /** The days that are unknown, but for those before the first connection. */
  unknown(): Promise<UnknownDaysView[]>;
  events(type: string): Promise<Answer["body"][]>;
}

export function sceneOf(app: TestApp, name: string, athleteId: string, user: SimUser): Scene {
  const remote = app.sim.provider(name);
  let lastStart = 0;
  function record(input?: WorkoutInput): SimWorkout {
    const start = Math.max(app.clock.now() - HOUR, lastStart + 5 * 60_000);
    if (input?.start === undefined) lastStart = start;
    return remote.record(user, { start, durationS: 120, ...input });
  }
  return {
    app,
    provider: app.deps.providers.get(name) as Provider,
    remote,
    athleteId,
    user,
    record,
    async finish(input) {
      const workout = record(input);
      await remote.announce(workout);
      await app.settle();
      return workout;
    },
    connection: async () => (await app.ok("GET", `/v1/athletes/${athleteId}/connections`)).items[0],
    calendar: async () =>
      (await app.activities(athleteId)).map(({ recordings }) => recordings.map((one) => one.sourceId).join()).reverse(),
    async unknown() {
      const { items } = await app.ok("GET", `/v1/athletes/${athleteId}/unknown-days`);
      return items.filter(({ reason }: UnknownDaysView) => reason !== "beforeConnection");
    },
    async events(type) {
      const events = app.deps.db.selectFrom("events").select("data").where("athleteId", "=", athleteId);
      return (await events.where("type", "=", type).orderBy("position").execute()).map(({ data }) => JSON.parse(data));
    },
  };
}

/** Connected two hours ago, with the history and the first check behind them. */
export async function settledAthlete(engine: Engine, name: string, options: TestAppOptions = {}): Promise<Scene> {
  const app = neverDown(await testApp(engine, { providers: [name], ...options }));
  const { athleteId, user } = await app.connected(name);
  await app.pass(2 * HOUR, HOUR);
  return sceneOf(app, name, athleteId, user);
}

/** Yet to connect, at an installation that has no app with the provider. */
export async function keyedAthlete(engine: Engine, name: string): Promise<Scene> {
  const env = { [`LAPWING_${name.toUpperCase()}_CLIENT_ID`]: "" };
  const app = neverDown(await testApp(engine, { providers: [name], env }));
  return sceneOf(app, name, await app.athlete(), app.sim.provider(name).addUnconnectedUser());
}

export function connectByKey({ app, athleteId, remote, user }: Scene): Promise<ConnectionView> {
  return app.ok("POST", `/v1/athletes/${athleteId}/connections`, remote.byKey(user));
}

/** A long step of the clock looks like downtime, whose catch-up would hide a schedule that does not work. */
function neverDown(app: TestApp): TestApp {
  async function pass(ms: number, stepMs = Math.max(SECOND, ms / 20)): Promise<void> {
    await app.settle();
    for (let left = ms; left > 0; left -= stepMs) {
      const step = Math.ceil(Math.min(left, stepMs));
      await app.deps.db
        .updateTable("providerStates")
        .set({ watchedAt: app.clock.now() + step })
        .execute();
      await app.deps.db.deleteFrom("clockWatch").execute();
      app.clock.advance(step);
      await app.settle();
    }
  }
  return { ...app, pass };
}

export interface Shown {
  status: number;
  location: string;
  html: string;
}

/** As a browser with no key and no cookie, one redirect at a time. */
export async function browse(url: string | URL, headers: Record<string, string> = {}): Promise<Shown> {
  const reply = await fetch(url, { redirect: "manual", headers });
  return { status: reply.status, location: reply.headers.get("location") ?? "", html: await reply.text() };
}

export async function linkFor(app: TestApp, athleteId: string, request: object): Promise<string> {
  return (await app.ok("POST", `/v1/athletes/${athleteId}/connect-links`, request)).url;
}

/** From an address that leads straight to the provider, through its consent page, and back. */
export async function consentAt(app: TestApp, url: string | URL, choice: ConsentChoice): Promise<Shown> {
  const leaving = await browse(url);
  expect(leaving.status).toBe(303);
  return browse(await app.sim.consent(leaving.location, choice));
}

export async function deadLetters(app: TestApp): Promise<Answer["body"][]> {
  return (await app.ok("GET", "/v1/dead-letters")).items;
}

/** Every row of every table, as text. */
export async function everythingStored({ deps: { db } }: TestApp): Promise<string> {
  const rows: unknown[] = [];
  for (const { name } of await dataTables(db))
    rows.push({ [name]: await rawRows(db, sql`select * from ${sql.id(name)}`) });
  return JSON.stringify(rows);
}
