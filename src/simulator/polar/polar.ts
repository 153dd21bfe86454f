import { z } from "zod";
import { createGrants } from "../core/grants.ts";
import { oauthRoutes, standardRefusal } from "../core/oauth.ts";
import type { SimUser } from "../core/provider.ts";
import { createRateWindows } from "../core/rate-windows.ts";
import { type Account, type Dialect, hasBasicAuth, type Scope, type Stage } from "../core/stage.ts";
import { variantsOf } from "../core/variants.ts";
import {
  bearerToken,
  binary,
  type Call,
  type CallKind,
  DAY_MS,
  empty,
  type Headers,
  int64,
  json,
  jsonFields,
  MINUTE_MS,
  type Route,
  type SimReply,
  withHeaders,
} from "../core/wire.ts";
import type { SimWorkout } from "../core/workout.ts";
import { ALPHANUMERIC } from "../random.ts";
import { gpx, gzippedTcx } from "./exports.ts";
import { nightAnswers, nightEvents } from "./nights.ts";
import { polarSubscription, type SubscriptionControls } from "./subscription.ts";
import { v4Routes } from "./v4.ts";
import { exercise, exerciseEvent, heartRateSamples, polarError } from "./wire.ts";

interface PolarControls extends SubscriptionControls {
  /** While a user has not accepted Polar's own mandatory consents, their calls get 403. */
  setConsentsAccepted(user: SimUser, accepted: boolean): void;
}

interface Registration {
  memberId: string;
  at: number;
  /** Tells earlier uploads from later ones when the clock has not moved between them. */
  earlierWorkouts: number;
}

const SCOPES: Scope[] = [{ name: "accesslink.read_all", box: "required" }];
const TOKEN_LIFE_S = 315_359_999;

export function polar(stage: Stage): Dialect<PolarControls> {
  const api = `${stage.url}/v3`;
  const grants = createGrants(stage, { accessLifeS: TOKEN_LIFE_S });
  const subscription = polarSubscription(stage);
  const variants = variantsOf({
    v4ReachDays: z.int().min(0).default(90),
    rechargeLagMs: z.int().min(0).default(0),
    nightsBeforeConsent: z.boolean().default(true),
  });
  const registrations = new Map<string, Registration>();
  const memberIds = new Set<string>();
  const withoutConsents = new Set<string>();
  const windows = createRateWindows(stage.now, {
    short: { lengthMs: 15 * MINUTE_MS, limit: () => 500 + 20 * registrations.size },
    long: { lengthMs: DAY_MS, limit: () => 5000 + 100 * registrations.size },
  });

  function rateHeaders(spent?: string): Headers {
    const report = windows.report(spent);
    const pair = (field: "used" | "limit" | "resetS"): string => report.map((window) => window[field]).join(", ");
    return { "ratelimit-usage": pair("used"), "ratelimit-limit": pair("limit"), "ratelimit-reset": pair("resetS") };
  }

  function userRoute(at: string, kind: CallKind, answer: (account: Account, call: Call) => SimReply): Route {
    function admit(call: Call): SimReply {
      if (windows.spend()) return empty(429);
      const account = grants.check(bearerToken(call));
      if (typeof account === "string") return empty(401);
      if (withoutConsents.has(account.id)) return empty(403);
      if (!registrations.has(account.id) && ["list", "detail", "download", "nights"].includes(kind)) return empty(403);
      // The real service would answer in XML, or not at all.
      const acceptable = kind === "download" ? /\*\/\*|^$/ : /application\/json/;
      if (kind !== "revoke" && !acceptable.test(call.headers.accept ?? "")) return empty(406);
      return answer(account, call);
    }
    return { at, kind, answer: (call) => withHeaders(admit(call), rateHeaders()) };
  }

  function enrol(account: Account, memberId: string): void {
    registrations.set(account.id, { memberId, at: stage.now(), earlierWorkouts: account.workouts.length });
    memberIds.add(memberId);
  }

  function withdraw(account: Account): void {
    memberIds.delete(registrations.get(account.id)?.memberId ?? "");
    registrations.delete(account.id);
  }

  function register(account: Account, call: Call): SimReply {
    if (!call.headers["content-type"]?.startsWith("application/json")) return empty(415);
    const memberId = jsonFields(call.body)["member-id"];
    if (typeof memberId !== "string") return polarError(stage, 400, "ValidationException", "member-id is required.");
    if (registrations.has(account.id) || memberIds.has(memberId)) return empty(409);
    enrol(account, memberId);
    return profile(account);
  }

  function profile(account: Account): SimReply {
    const registration = registrations.get(account.id);
    if (!registration) return empty(204);
    return json(200, {
      "polar-user-id": int64(account.id),
      "member-id": registration.memberId,
      "registration-date": new Date(registration.at).toISOString(),
      "first-name": account.name,
    });
  }

  function deregister(account: Account, call: Call): SimReply {
    if (call.id !== account.id) return empty(403);
    withdraw(account);
    grants.revoke(account);
    return empty(204);
  }

  /** Only what was uploaded since registration, and in the last 30 days. */
  function visible(account: Account): SimWorkout[] {
    const registration = registrations.get(account.id);
    if (!registration) return [];
    const since = Math.max(registration.at, stage.now() - 30 * DAY_MS);
    return account.workouts.slice(registration.earlierWorkouts).filter((w) => !w.deleted && w.uploadedAt >= since);
  }

  function described(workout: SimWorkout, { query }: Call): object {
    return {
      ...exercise(api, workout),
      samples: query.get("samples") === "true" ? heartRateSamples(workout) : undefined,
    };
  }

  const find = (account: Account, call: Call): SimWorkout | undefined =>
    visible(account).findLast(({ id }) => id === call.id);

  function fileRoute(format: string, write: (workout: SimWorkout) => Uint8Array): Route {
    return userRoute(`GET /v3/exercises/:id/${format}`, "download", (account, call) => {
      const workout = find(account, call);
      return workout && !workout.manual ? binary(write(workout)) : empty(404);
    });
  }

  return {
    device: "Polar Vantage V3",
    scopes: SCOPES,
    newUserId: (serial) => String(52_000_000 + serial),
    newWorkoutId: () => stage.random.text(8, ALPHANUMERIC),
    settings: {
      API_URL: api,
      TOKEN_URL: `${stage.url}/v2/oauth2/token`,
      AUTHORIZE_URL: `${stage.url}/oauth2/authorization`,
      V4_AUTH_URL: `${stage.url}/auth`,
    },
    grants,
    windows,
    adopt: (account) => enrol(account, `adopted-${account.id}`),
    routes: [
      fileRoute("fit", (workout) => workout.file()),
      fileRoute("tcx", gzippedTcx),
      fileRoute("gpx", gpx),
      userRoute("GET /v3/exercises/:id", "detail", (account, call) => {
        const workout = find(account, call);
        return workout ? json(200, described(workout, call)) : empty(404);
      }),
      userRoute("GET /v3/exercises", "list", (account, call) =>
        json(
          200,
          visible(account).map((w) => described(w, call)),
        ),
      ),
      ...Object.entries(nightAnswers(stage, variants.chosen)).map(([at, answer]) =>
        userRoute(`GET /v3/users${at}`, "nights", answer),
      ),
      userRoute("POST /v3/users", "register", register),
      userRoute("GET /v3/users/:id", "user", (account, call) =>
        call.id === account.id ? profile(account) : empty(204),
      ),
      userRoute("DELETE /v3/users/:id", "revoke", deregister),
      ...subscription.routes,
      ...v4Routes(stage, variants.chosen),
      ...oauthRoutes(stage, grants, {
        brand: "Polar",
        consentPath: "/oauth2/authorization",
        tokenPaths: ["/v2/oauth2/token"],
        scopes: () => SCOPES,
        objection: (query) =>
          [null, "accesslink.read_all"].includes(query.get("scope")) ? undefined : "scope is not known.",
        isClient: (call) => hasBasicAuth(stage, call),
        refusal: (reason) => standardRefusal(reason === "refresh" ? "grantType" : reason),
        tokenReply: ({ account, accessToken }) => ({
          access_token: accessToken,
          token_type: "bearer",
          expires_in: TOKEN_LIFE_S,
          x_user_id: int64(account.id),
        }),
      }),
    ],
    news: {
      created: (workouts) =>
        workouts.filter((w) => registrations.has(w.providerUserId)).map((w) => exerciseEvent(stage, w)),
      slept: (night, { id }) =>
        registrations.has(id) ? nightEvents(stage, night, subscription.controls.subscription()?.events ?? []) : [],
      // Polar reports no revocation: it shows only as a failing call.
      revoked(account) {
        withdraw(account);
        return [];
      },
    },
    delivery: subscription.delivery,
    refusals: {
      error: (status) => polarError(stage, status, "ServiceException", "The request failed."),
      throttle: () => empty(429, rateHeaders("short")),
      quota: () => empty(429, rateHeaders("long")),
      revoked: () => empty(401),
      refuseRefresh: () => standardRefusal("grantType"),
    },
    variants,
    controls: {
      ...subscription.controls,
      setConsentsAccepted({ providerUserId }, accepted) {
        if (accepted) withoutConsents.delete(providerUserId);
        else withoutConsents.add(providerUserId);
      },
    },
  };
}
