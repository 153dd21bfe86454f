import { z } from "zod";
import { createGrants } from "../core/grants.ts";
import { oauthRoutes, standardRefusal } from "../core/oauth.ts";
import { planCall } from "../core/planned.ts";
import { createRateWindows } from "../core/rate-windows.ts";
import { type Account, type Dialect, hasClientFields, type Scope, type Stage, workoutOf } from "../core/stage.ts";
import { fileOrigin, filesAt, variantsOf } from "../core/variants.ts";
import {
  bearerToken,
  binary,
  type Call,
  type CallKind,
  DAY_MS,
  empty,
  int64,
  json,
  MINUTE_MS,
  type Route,
  type SimReply,
  type Webhook,
  wholeNumber,
  withHeaders,
} from "../core/wire.ts";
import type { SimWorkout } from "../core/workout.ts";
import { createPlans } from "./plans.ts";
import { planned, rateHeaders, stored, summaryEvent } from "./wire.ts";

const SCOPES: Scope[] = [
  "user_read",
  "workouts_read",
  "offline_data",
  "plans_read",
  "plans_write",
  "workouts_write",
].map((name) => ({ name, box: "required" }));
const SCOPE_NEEDED: Partial<Record<CallKind, string>> = {
  user: "user_read",
  list: "workouts_read",
  detail: "workouts_read",
  planRead: "plans_read",
  planWrite: "plans_write",
};
const TOKEN_LIFE_S = 7200;
const MOST_TOKENS = 10;
const LARGEST_PAGE = 50;

const failure = (status: number, error: string): SimReply => json(status, { error });

export function wahoo(stage: Stage): Dialect {
  const grants = createGrants(stage, {
    accessLifeS: TOKEN_LIFE_S,
    refreshLifeS: Number.POSITIVE_INFINITY,
    revokesOnUse: true,
  });
  // A production app's. The sandbox is `setLimits({ short: 25, hour: 100, day: 250 })`.
  const windows = createRateWindows(stage.now, {
    short: { lengthMs: 5 * MINUTE_MS, limit: 200, aligned: true },
    hour: { lengthMs: 60 * MINUTE_MS, limit: 1000, aligned: true },
    day: { lengthMs: DAY_MS, limit: 5000, aligned: true },
  });
  // The plans are one a day, of which half lie ahead.
  const variants = variantsOf({ fileOrigin, plans: z.int().min(0).max(1000).default(0) });
  const { answers, upcoming } = createPlans();
  const files = (): string => filesAt(stage.url, variants.chosen.fileOrigin);
  const limited = (spent?: string): SimReply =>
    withHeaders(failure(429, "Too many requests"), rateHeaders(windows.report(spent)));

  function apiRoute(at: string, kind: CallKind, answer: (account: Account, call: Call) => SimReply): Route {
    function admit(call: Call): SimReply {
      const account = grants.check(bearerToken(call));
      if (typeof account === "string") return failure(401, "The access token is invalid");
      const scope = kind === "planWrite" && at.includes("/workouts") ? "workouts_write" : SCOPE_NEEDED[kind];
      return scope && !account.permissions.includes(scope) ? failure(403, "A scope is missing") : answer(account, call);
    }
    return {
      at,
      kind,
      answer: (call) => (windows.spend() ? limited() : withHeaders(admit(call), rateHeaders(windows.report()))),
    };
  }

  function list(account: Account, { query }: Call): SimReply {
    const page = wholeNumber(query, "page", 1);
    const size = Math.min(wholeNumber(query, "per_page", 30), LARGEST_PAGE);
    if (!(page >= 1 && size >= 1)) return failure(422, "Invalid parameter");
    const finished = account.workouts
      .filter(({ deleted }) => !deleted)
      .map((workout) => ({ starts: workout.summary.start, entry: () => stored(files(), workout) }));
    const plans = Array.from({ length: variants.chosen.plans }, (_, serial) => {
      const starts = stage.now() + (serial - variants.chosen.plans / 2) * DAY_MS;
      return { starts, entry: () => planned(serial, starts) };
    });
    const sent = upcoming(account).map((entry) => ({ starts: Date.parse(entry.starts), entry: () => entry }));
    const all = [...finished, ...plans, ...sent].sort((a, b) => b.starts - a.starts);
    const workouts = all.slice((page - 1) * size, page * size).map(({ entry }) => entry());
    return json(200, { workouts, total: all.length, page, per_page: size });
  }

  /** The file host counts nothing. It refuses a token, so that a client which leaks one is found out. */
  function download({ id, headers }: Call): SimReply {
    const workout = stage.workouts.get(id);
    if (headers.authorization) return empty(400);
    return workout && !workout.deleted && !workout.manual ? binary(workout.file()) : empty(404);
  }

  function eventsOf(workout: SimWorkout): Webhook[] {
    const isAllowed = stage.accounts.get(workout.providerUserId)?.permissions.includes("offline_data");
    return isAllowed ? [summaryEvent(stage, files(), workout)] : [];
  }

  return {
    device: "Wahoo ELEMNT RIVAL",
    scopes: SCOPES,
    offsetOnlyInFile: true,
    newUserId: (serial) => String(serial),
    newWorkoutId: (serial) => String(200_000_000 + serial),
    settings: {
      API_URL: stage.url,
      TOKEN_URL: `${stage.url}/oauth/token`,
      AUTHORIZE_URL: `${stage.url}/oauth/authorize`,
    },
    grants,
    windows,
    routes: [
      apiRoute("GET /v1/user", "user", (account) => json(200, { id: int64(account.id), first: account.name })),
      apiRoute("GET /v1/workouts", "list", list),
      apiRoute("GET /v1/workouts/:id", "detail", (account, { id }) => {
        const workout = workoutOf(stage, account, id);
        const entry = workout ? stored(files(), workout) : upcoming(account).find((one) => String(one.id) === id);
        return entry ? json(200, entry) : failure(404, "Not found");
      }),
      ...Object.entries(answers).map(([at, answer]) => apiRoute(at, planCall(at), answer)),
      apiRoute("DELETE /v1/permissions", "revoke", (account) => {
        grants.revoke(account);
        return empty(204);
      }),
      {
        at: "GET /cdn/:id/workout.fit",
        kind: "download",
        userOf: ({ id }) => stage.workouts.get(id)?.providerUserId,
        answer: download,
      },
      ...oauthRoutes(stage, grants, {
        brand: "Wahoo",
        consentPath: "/oauth/authorize",
        tokenPaths: ["/oauth/token"],
        scopes: (query) => SCOPES.filter(({ name }) => query.get("scope")?.split(" ").includes(name)),
        isClient: ({ form }) => hasClientFields(stage, form),
        withholdsToken: (account) =>
          grants.unrevoked(account) >= MOST_TOKENS
            ? failure(400, "Too many unrevoked access tokens for this user")
            : undefined,
        tokenReply: ({ accessToken, refreshToken }) => ({
          access_token: accessToken,
          refresh_token: refreshToken,
          expires_in: TOKEN_LIFE_S,
        }),
      }),
    ],
    following: ({ id }) => ({ id, keeps: "laps" }),
    news: { created: (workouts) => workouts.flatMap(eventsOf), edited: eventsOf },
    delivery: {
      accepts: (status) => status === 200,
      deadlineMs: 10_000,
      retryDelaysMs: [0.5, 4, 24, 72].map((hours) => hours * 60 * MINUTE_MS),
    },
    refusals: {
      error: (status) => failure(status, "The request failed"),
      throttle: () => limited("short"),
      quota: () => limited("day"),
      revoked: (call) => (bearerToken(call) ? failure(401, "The access token is invalid") : empty(403)),
      refuseRefresh: () => standardRefusal("refresh"),
    },
    variants,
    controls: {},
  };
}
