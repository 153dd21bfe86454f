import { createGrants } from "../core/grants.ts";
import { oauthRoutes } from "../core/oauth.ts";
import { type Account, hasBasicAuth, type Scope, type Stage } from "../core/stage.ts";
import { bearerToken, type Call, type CallKind, DAY_MS, empty, json, type Route, type SimReply } from "../core/wire.ts";
import type { SimWorkout } from "../core/workout.ts";
import type { LegSummary, Sample, Summary, Track } from "../fit/track.ts";
import { sportName } from "./wire.ts";

const SCOPES: Scope[] = ["training_sessions:read", "sports:read"].map((name) => ({ name, box: "required" }));
const TOKEN_LIFE_S = 3599;
const SPORT_IDS: Record<string, number> = {
  ...{ RUNNING: 1, WALKING: 3, STRENGTH_TRAINING: 15, OTHER_OUTDOOR: 16, TREADMILL_RUNNING: 17, INDOOR_CYCLING: 18 },
  ...{ ROAD_BIKING: 38, TRIATHLON: 68, OTHER_INDOOR: 83, POOL_SWIMMING: 103, OPEN_WATER_SWIMMING: 105 },
};
const SERIES: Record<string, (sample: Sample) => number> = {
  HEART_RATE: ({ heartRate }) => heartRate,
  SPEED: ({ speedMps }) => speedMps * 3.6,
  ALTITUDE: ({ altitudeM }) => altitudeM,
  CADENCE: ({ cadence }) => cadence,
};

/** The "Dynamic API": a consent and tokens of its own, and sessions from before the registration, as JSON. */
export function v4Routes(stage: Stage, reach: { v4ReachDays: number }): Route[] {
  const grants = createGrants(stage, { accessLifeS: TOKEN_LIFE_S, refreshLifeS: 100 * 86_400 });
  // A copy of the account takes the grant, so that v3's own is left as it is.
  const issue: typeof grants.issue = (account, granted) => grants.issue({ ...account }, granted);

  function dataRoute(path: string, kind: Route["kind"], answer: (account: Account, call: Call) => SimReply): Route {
    function admit(call: Call): SimReply {
      const holder = grants.check(bearerToken(call));
      const account = typeof holder === "string" ? undefined : stage.accounts.get(holder.id);
      return account?.connectedAt === undefined ? empty(401) : answer(account, call);
    }
    return { at: `GET /v4/data${path}`, kind, userOf: (call) => grants.ownerOf(bearerToken(call))?.id, answer: admit };
  }

  function list(account: Account, { query }: Call): SimReply {
    const [from, to] = [wallClock(query.get("from")), wallClock(query.get("to"))];
    const features = query.getAll("features");
    const longestMs = (features.length > 0 ? 1 : 90) * DAY_MS;
    if (!(to > from && to - from <= longestMs) || features.some((name) => name.includes(","))) return empty(400);
    const earliest = (account.connectedAt ?? 0) - reach.v4ReachDays * DAY_MS;
    const found = account.workouts.filter(({ deleted, summary: { start, utcOffsetS } }) => {
      const local = start + utcOffsetS * 1000;
      return !deleted && start >= earliest && local >= from && local < to;
    });
    return json(200, found.length === 0 ? {} : { trainingSessions: found.map((one) => session(one, features)) });
  }

  const listKind = ({ query }: Call): CallKind => (query.has("features") ? "streams" : "backfill");
  const sports = Object.entries(SPORT_IDS).map(([name, id]) => ({ id: { id: String(id) }, name }));
  return [
    dataRoute("/training-sessions/list", listKind, list),
    dataRoute("/sports/list", "backfill", () => json(200, sports)),
    ...oauthRoutes(
      stage,
      { ...grants, issue },
      {
        brand: "Polar",
        consentPath: "/auth/authorize",
        tokenPaths: ["/auth/token"],
        scopes: () => SCOPES,
        objection: (query) =>
          SCOPES.every(({ name }) => query.get("scope")?.split(" ").includes(name)) ? undefined : "A scope is missing.",
        isClient: (call) => hasBasicAuth(stage, call),
        tokenReply: ({ accessToken, refreshToken }) => ({
          access_token: accessToken,
          refresh_token: refreshToken,
          expires_in: TOKEN_LIFE_S,
        }),
      },
    ),
  ];
}

/** NaN unless the text is a local time with no zone and no fraction. */
function wallClock(text: string | null): number {
  return /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d$/.test(text ?? "") ? Date.parse(`${text}Z`) : Number.NaN;
}

function session(workout: SimWorkout, features: string[]): object {
  const { summary } = workout;
  const local = (instant: number): string => new Date(instant + summary.utcOffsetS * 1000).toISOString().slice(0, 19);
  const totals = (part: Summary | LegSummary): object => ({
    startTime: local(part.start),
    stopTime: local(part.start + part.elapsedS * 1000),
    durationMillis: part.activeS * 1000,
    distanceMeters: part.distanceM,
    sport: { id: String(SPORT_IDS[sportName(part)] ?? SPORT_IDS.OTHER_OUTDOOR) },
  });

  function recorded({ samples }: Track, start: number): object {
    const firstS = samples[0]?.atS ?? 0;
    const series = Object.entries(SERIES).map(([type, read]) => {
      const values = samples.map(read).map((value) => (Number.isNaN(value) ? "NaN" : Math.round(value * 10) / 10));
      return { type, intervalMillis: 1000, values };
    });
    const wayPoints = samples
      .filter(({ lat }) => !Number.isNaN(lat))
      .map(({ lat, lon, atS }) => ({ latitude: lat, longitude: lon, elapsedMillis: (atS - firstS) * 1000 }));
    const pauseTimes = samples.flatMap(({ atS }, index) => {
      const fromS = (samples[index - 1]?.atS ?? atS) + 1;
      return atS > fromS
        ? { startTime: local(summary.start + fromS * 1000), endTime: local(summary.start + atS * 1000) }
        : [];
    });
    return {
      samples: features.includes("samples") ? { samples: series } : undefined,
      routes: features.includes("routes") ? { route: { startTime: local(start), wayPoints } } : undefined,
      pauseTimes: features.includes("pause-times") && pauseTimes.length > 0 ? pauseTimes : undefined,
    };
  }

  const tracks = features.length > 0 && !workout.manual ? workout.tracks() : [];
  return {
    // Nothing links it to v3's id.
    identifier: { id: String(Buffer.from(workout.id).readUIntBE(0, 6)) },
    ...totals(summary),
    timezoneOffsetMinutes: Math.round(summary.utcOffsetS / 60),
    calories: summary.calories,
    hrAvg: summary.avgHr,
    hrMax: summary.maxHr,
    product: workout.manual ? undefined : { modelName: workout.device },
    exercises: (summary.legs.length > 0 ? summary.legs : [summary]).map((leg, index) => {
      const track = tracks[index];
      return { ...totals(leg), ...(track && recorded(track, leg.start)) };
    }),
  };
}
