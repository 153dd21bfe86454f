import { createGrants } from "../core/grants.ts";
import { oauthRoutes, standardRefusal } from "../core/oauth.ts";
import { planCall } from "../core/planned.ts";
import { createRateWindows, NO_LIMIT } from "../core/rate-windows.ts";
import { type Account, type Dialect, hasBasicAuth, type Scope, type Stage, workoutOf } from "../core/stage.ts";
import {
  bearerToken,
  binary,
  type Call,
  type CallKind,
  DAY_MS,
  empty,
  MINUTE_MS,
  type Route,
  type SimReply,
  type Webhook,
  wholeNumber,
} from "../core/wire.ts";
import type { SimWorkout } from "../core/workout.ts";
import { seededRandom } from "../random.ts";
import { guideAnswers } from "./guides.ts";
import { listSleep, sleepSample } from "./nights.ts";
import {
  apiError,
  envelope,
  gatewayError,
  jwt,
  legacyEvent,
  listed,
  multipart,
  overLimit,
  signedEvent,
  workoutEvent,
} from "./wire.ts";

interface SuuntoControls {
  /** Changes take effect at once. */
  quirks: { multipartFiles: boolean; sleepInUtc: boolean; sleepSubscribed: boolean };
  /** Any event, signed and unsent: a route, or a type that does not exist yet. */
  sign(event: object): Webhook;
  /** The old form-encoded notification, which carries no signature. */
  legacyWebhookFor(workout: SimWorkout, authorization: string): Webhook;
}

const SCOPES: Scope[] = [{ name: "workout", box: "required" }];
const TOKEN_LIFE_S = 86_399;
const LARGEST_PAGE = 100;
/** Suunto pauses an app that keeps failing, but gives no figures. */
const BREAKER = { afterFailures: 100, pauseMs: 10 * MINUTE_MS };

export function suunto(stage: Stage): Dialect<SuuntoControls> {
  const subscriptionKey = seededRandom(0, "subscription key").text(32);
  const quirks = { multipartFiles: false, sleepInUtc: false, sleepSubscribed: true };
  const breaker = { failures: 0, openUntil: 0 };
  const grants = createGrants(stage, {
    accessLifeS: TOKEN_LIFE_S,
    refreshLifeS: Number.POSITIVE_INFINITY,
    accessToken: (account, expiresAt) => jwt(stage, account, expiresAt),
  });
  // Production limits are not public. The developer tier is `setLimits({ week: 200 })`.
  const windows = createRateWindows(stage.now, {
    minute: { lengthMs: MINUTE_MS, limit: NO_LIMIT },
    week: { lengthMs: 7 * DAY_MS, limit: NO_LIMIT },
  });
  const unauthorized = (): SimReply => gatewayError(401, "Unauthorized. Access token is missing or invalid.");
  const notFound = (): SimReply => apiError(404, "Workout not found");

  function apiRoute(
    at: string,
    kind: CallKind,
    answer: (account: Account, call: Call) => ReturnType<Route["answer"]>,
  ): Route {
    function admit(call: Call): ReturnType<Route["answer"]> {
      const key = call.headers["ocp-apim-subscription-key"];
      if (key !== subscriptionKey)
        return gatewayError(401, `Access denied due to ${key ? "invalid" : "missing"} subscription key.`);
      const overrun = windows.spend();
      if (overrun) return overLimit(overrun);
      const account = grants.check(bearerToken(call));
      return typeof account === "string" ? unauthorized() : answer(account, call);
    }
    return { at, kind, answer: admit };
  }

  function list(account: Account, { query }: Call): SimReply {
    const since = wholeNumber(query, "since", 0);
    const until = wholeNumber(query, "until", stage.now() + 1);
    const limit = wholeNumber(query, "limit", 50);
    const offset = wholeNumber(query, "offset", 0);
    if (![since, until, limit, offset].every((value) => value >= 0)) return apiError(400, "Invalid parameter");
    const byStart = query.get("filter-by-modification-time") === "false";
    const time = (workout: SimWorkout): number => (byStart ? workout.summary.start : workout.modifiedAt);
    const found = account.workouts.filter(
      (workout) => !workout.deleted && time(workout) >= since && time(workout) < until,
    );
    return envelope(found.slice(offset, offset + Math.min(limit, LARGEST_PAGE)).map(listed));
  }

  function deauthorize(call: Call): SimReply {
    if (call.query.get("client_id") !== stage.app.clientId) return standardRefusal("client");
    const account = grants.check(bearerToken(call));
    if (typeof account === "string") return unauthorized();
    grants.revoke(account);
    return empty(200);
  }

  const spent = (name: string): SimReply =>
    overLimit(windows.report().find((w) => w.name === name) ?? { name, resetS: 1 });

  return {
    device: "Suunto Race",
    scopes: SCOPES,
    newUserId: (serial) => `madeup${serial}`,
    newWorkoutId: (serial) => stage.random.text(17) + serial.toString(16).padStart(7, "0"),
    settings: {
      API_URL: stage.url,
      TOKEN_URL: `${stage.url}/oauth/token`,
      AUTHORIZE_URL: `${stage.url}/oauth/authorize`,
      CALLS_PER_WEEK: String(NO_LIMIT),
      SUBSCRIPTION_KEY: subscriptionKey,
    },
    grants,
    windows,
    routes: [
      apiRoute("GET /v3/workouts/:id/fit", "download", (account, call) => {
        const workout = workoutOf(stage, account, call.id);
        if (!workout || workout.manual) return notFound();
        return quirks.multipartFiles ? multipart(workout.file()) : binary(workout.file());
      }),
      apiRoute("GET /v3/workouts/:id", "detail", (account, call) => {
        const workout = workoutOf(stage, account, call.id);
        return workout ? envelope(listed(workout)) : notFound();
      }),
      apiRoute("GET /v3/workouts", "list", list),
      apiRoute("GET /247samples/sleep", "nights", (account, call) =>
        quirks.sleepSubscribed
          ? listSleep(account, call, quirks.sleepInUtc)
          : gatewayError(401, "Access denied due to invalid subscription key."),
      ),
      ...Object.entries(guideAnswers(stage)).map(([at, answer]) => apiRoute(at, planCall(at), answer)),
      { at: "GET /oauth/deauthorize", kind: "revoke", answer: deauthorize },
      ...oauthRoutes(stage, grants, {
        brand: "Suunto",
        consentPath: "/oauth/authorize",
        tokenPaths: ["/oauth/token"],
        scopes: () => SCOPES,
        isClient: (call) => hasBasicAuth(stage, call),
        tokenReply: (grant, refreshed) => ({
          access_token: grant.accessToken,
          token_type: "bearer",
          refresh_token: grant.refreshToken,
          expires_in: TOKEN_LIFE_S,
          scope: "workout",
          user: refreshed ? undefined : grant.account.id,
          jti: stage.random.uuid(),
        }),
      }),
    ],
    following: ({ reference = "" }) => ({
      keeps: "laps",
      plugin: { ownerId: stage.app.clientId, externalId: reference },
    }),
    news: {
      created: (workouts) => workouts.map((workout) => workoutEvent(stage, workout)),
      slept: (night, { id: username }) => [
        signedEvent(stage, {
          type: "SUUNTO_247_SLEEP_CREATED",
          username,
          samples: [sleepSample(night, quirks.sleepInUtc)],
        }),
      ],
    },
    delivery: {
      paused: () => stage.now() < breaker.openUntil,
      onOutcome(accepted) {
        breaker.failures = accepted ? 0 : breaker.failures + 1;
        if (breaker.failures >= BREAKER.afterFailures) breaker.openUntil = stage.now() + BREAKER.pauseMs;
      },
      accepts: (status) => status >= 200 && status < 300,
      deadlineMs: 2000,
      retryDelaysMs: [1, 5, 30].map((minutes) => minutes * MINUTE_MS),
    },
    refusals: {
      error: (status) => apiError(status, "The request failed"),
      throttle: () => spent("minute"),
      quota: () => spent("week"),
      revoked: unauthorized,
      refuseRefresh: () => standardRefusal("refresh"),
    },
    controls: { quirks, sign: (event) => signedEvent(stage, event), legacyWebhookFor: legacyEvent },
  };
}
