import { z } from "zod";
import { createGrants } from "../core/grants.ts";
import { standingNights } from "../core/night.ts";
import { oauthRoutes, standardRefusal } from "../core/oauth.ts";
import { createRateWindows } from "../core/rate-windows.ts";
import { type Account, type Dialect, hasClientFields, type Scope, type Stage } from "../core/stage.ts";
import { variantsOf } from "../core/variants.ts";
import {
  bearerToken,
  type Call,
  type CallKind,
  DAY_MS,
  empty,
  json,
  MINUTE_MS,
  type Route,
  type SimReply,
  unixS,
  type Webhook,
} from "../core/wire.ts";
import type { SimWorkout } from "../core/workout.ts";
import { createBackfill } from "./backfill.ts";
import { createCallbacks } from "./callbacks.ts";
import { createHealth, HEALTH_TYPES } from "./health.ts";
import { trainingRoutes } from "./training.ts";
import { detailItem, editItem, fileItem, garminError, notification, summaryItems } from "./wire.ts";

interface GarminControls {
  /** What an operator sets in Garmin's portal, and what Garmin varies. Changes take effect at once. */
  portal: {
    summaries: "push" | "ping" | "off";
    /** Sleeps, HRV, dailies and body compositions. */
    health: "push" | "ping" | "off";
    files: boolean;
    details: boolean;
    /** Keeps notifications until it is turned off. */
    onHold: boolean;
    order: "summary-first" | "file-first";
    /** How far before a user's connection backfill reaches. */
    historyDays: number;
    /** Clients have seen both forms of the permissions reply. */
    permissionsAs: "object" | "array";
  };
  /** Any notification, unsent: a late deregistration, a type that Lapwing does not know. */
  notification(type: string, items: object[]): Webhook[];
}

const API_PATH = "/wellness-api/rest";
const TOKEN_PATH = "/di-oauth2-service/oauth/token";
const ACCESS_LIFE_S = 86_400;
const REFRESH_LIFE_S = 7_775_998;
const SCOPES: Scope[] = [
  { name: "ACTIVITY_EXPORT", box: "ticked" },
  { name: "HEALTH_EXPORT", box: "ticked" },
  { name: "WORKOUT_IMPORT", box: "ticked" },
  { name: "HISTORICAL_DATA_EXPORT", box: "unticked" },
];

const PERMISSIONS: Partial<Record<CallKind, string>> = {
  download: "ACTIVITY_EXPORT",
  detail: "ACTIVITY_EXPORT",
  backfill: "ACTIVITY_EXPORT",
  nights: "HEALTH_EXPORT",
};

export function garmin(stage: Stage): Dialect<GarminControls> {
  const api = stage.url + API_PATH;
  const grants = createGrants(stage, { accessLifeS: ACCESS_LIFE_S, refreshLifeS: REFRESH_LIFE_S });
  const windows = createRateWindows(stage.now, { backfillDays: { lengthMs: MINUTE_MS, limit: 10_000 } });
  const callbacks = createCallbacks(stage, api);
  const variants = variantsOf({
    tier: z.enum(["starter", "enterprise"]).default("enterprise"),
    backfillRefusal: z.literal([412, 403]).default(412),
  });
  const portal: GarminControls["portal"] = {
    summaries: "push",
    health: "push",
    files: true,
    details: false,
    onHold: false,
    order: "summary-first",
    historyDays: 30,
    permissionsAs: "object",
  };

  const health = createHealth(stage, api, portal);

  const isShared = (workout: SimWorkout): boolean =>
    stage.accounts.get(workout.providerUserId)?.permissions.includes("ACTIVITY_EXPORT") ?? false;
  const withdrawn = (): SimReply => garminError(stage, 403, "Unknown UserAccessToken");
  const throttled = (): SimReply => garminError(stage, 429, "Too many requests");
  const deregistered = (account: Account): Webhook[] =>
    notification(stage, "deregistrations", [{ userId: account.id }]);

  function summaryNews(workout: SimWorkout): object[] {
    if (portal.summaries === "ping" && variants.chosen.tier === "enterprise")
      return [{ userId: workout.providerUserId, callbackURL: callbacks.summaryUrl(workout) }];
    return portal.summaries === "off" ? [] : summaryItems(workout);
  }

  function details(workouts: SimWorkout[]): Webhook[] {
    const sent = workouts.filter((w) => portal.details && isShared(w) && w.summary.elapsedS * 1000 <= DAY_MS);
    return notification(stage, "activityDetails", sent.map(detailItem));
  }

  function summariesAndFiles(workouts: SimWorkout[]): Webhook[] {
    const shared = workouts.filter(isShared);
    const files = shared.filter((w) => portal.files && !w.manual).map((w) => fileItem(w, callbacks.fileUrl(w)));
    const webhooks = [
      ...notification(stage, "activities", shared.flatMap(summaryNews)),
      ...notification(stage, "activityFiles", files),
    ];
    return portal.order === "file-first" ? webhooks.reverse() : webhooks;
  }

  function apiRoute(
    method: string,
    path: string,
    kind: CallKind,
    answer: (account: Account, call: Call) => SimReply,
  ): Route {
    const needed = PERMISSIONS[kind];
    function admit(call: Call): SimReply {
      const token = bearerToken(call);
      const account = grants.check(token);
      if (!token || account === "expired") return garminError(stage, 401, "Token is not active");
      if (account === "unknown") return withdrawn();
      if (needed && !account.permissions.includes(needed)) {
        return garminError(stage, 412, `Access denied: ${needed} is required`);
      }
      return answer(account, call);
    }
    return { at: `${method} ${API_PATH}${path}`, kind, answer: admit };
  }

  const backfills = { stage, windows, portal, key: variants.chosen };

  function backfillRoute(type: string, isEnabled: () => boolean, news: typeof details): Route {
    const backfill = createBackfill({
      ...backfills,
      isEnabled,
      summaryType: "CONNECT_ACTIVITY",
      announce: ({ workouts }, isWanted) => news(workouts.filter((w) => !w.deleted && isWanted(w.summary.start))),
    });
    return apiRoute("GET", `/backfill/${type}`, "backfill", backfill);
  }

  function healthRoutes(type: (typeof HEALTH_TYPES)[number]): Route[] {
    const backfill = createBackfill({
      ...backfills,
      isEnabled: () => portal.health !== "off",
      summaryType: type.toUpperCase(),
      announce: ({ nights }, isWanted) =>
        health.news(
          type,
          standingNights(nights).filter(({ start }) => isWanted(start)),
        ),
    });
    return [
      apiRoute("GET", `/${type}`, "nights", health.serve),
      apiRoute("GET", `/backfill/${type}`, "nights", backfill),
    ];
  }

  return {
    device: "Garmin Forerunner 965",
    scopes: SCOPES,
    newUserId: () => stage.random.text(32),
    // The gaps are for the legs of multisport workouts.
    newWorkoutId: (serial) => String(24_000_000_000 + serial * 100),
    settings: {
      API_URL: api,
      TOKEN_URL: stage.url + TOKEN_PATH,
      AUTHORIZE_URL: `${stage.url}/oauth2Confirm`,
      get TIER() {
        return variants.chosen.tier;
      },
    },
    grants,
    windows,
    routes: [
      apiRoute("GET", "/activityFile", "download", callbacks.serveFile),
      apiRoute("GET", "/activities", "detail", callbacks.serveSummaries),
      backfillRoute("activities", () => portal.summaries !== "off" || portal.files, summariesAndFiles),
      backfillRoute("activityDetails", () => portal.details, details),
      ...HEALTH_TYPES.flatMap(healthRoutes),
      apiRoute("GET", "/user/id", "user", (account) => json(200, { userId: account.id })),
      apiRoute("GET", "/user/permissions", "permissions", ({ permissions }) =>
        json(200, portal.permissionsAs === "array" ? permissions : { permissions }),
      ),
      apiRoute("DELETE", "/user/registration", "revoke", (account) => {
        grants.revoke(account);
        stage.sendLater(deregistered(account));
        return empty(204);
      }),
      ...trainingRoutes(stage, grants),
      ...oauthRoutes(stage, grants, {
        brand: "Garmin",
        consentPath: "/oauth2Confirm",
        tokenPaths: [TOKEN_PATH],
        scopes: () => SCOPES,
        objection: (query) =>
          query.get("code_challenge_method") === "S256" && /^[\w-]{43}$/.test(query.get("code_challenge") ?? "")
            ? undefined
            : "An S256 code_challenge is required.",
        isClient: (call) => hasClientFields(stage, call.form),
        tokenReply: (grant) => ({
          access_token: grant.accessToken,
          token_type: "bearer",
          expires_in: ACCESS_LIFE_S,
          refresh_token: grant.refreshToken,
          refresh_token_expires_in: REFRESH_LIFE_S,
          scope: "PARTNER_WRITE PARTNER_READ CONNECT_READ CONNECT_WRITE",
          jti: stage.random.uuid(),
        }),
      }),
    ],
    following: ({ reference }) => ({ serial: Number(reference ?? 1) }),
    news: {
      created: (workouts) => [...summariesAndFiles(workouts), ...details(workouts)],
      slept: (night) => HEALTH_TYPES.flatMap((type) => health.news(type, [night])),
      edited: (workout) => notification(stage, "manuallyUpdatedActivities", [workout].filter(isShared).map(editItem)),
      revoked: deregistered,
      permissionsChanged: ({ id, permissions }) =>
        notification(stage, "userPermissionsChange", [
          { userId: id, summaryId: `x${stage.random.text(14)}`, permissions, changeTimeInSeconds: unixS(stage.now()) },
        ]),
    },
    delivery: {
      paused: () => portal.onHold,
      accepts: (status) => status === 200,
      deadlineMs: 30_000,
      retryDelaysMs: [1, 4, 15, 60, 120, 240, 480].map((minutes) => minutes * MINUTE_MS),
    },
    refusals: {
      error: (status) => garminError(stage, status, "The request failed"),
      throttle: throttled,
      quota: throttled,
      revoked: withdrawn,
      refuseRefresh: () => standardRefusal("refresh"),
    },
    variants,
    controls: { portal, notification: (type, items) => notification(stage, type, items) },
  };
}
