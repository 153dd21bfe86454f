import { z } from "zod";
import { createGrants } from "../core/grants.ts";
import { createRateWindows } from "../core/rate-windows.ts";
import { type Account, type Dialect, type Stage, workoutOf } from "../core/stage.ts";
import { variantsOf } from "../core/variants.ts";
import {
  bearerToken,
  type Call,
  type CallKind,
  DAY_MS,
  type Headers,
  json,
  MINUTE_MS,
  type Route,
  type SimReply,
  type Webhook,
  wholeNumber,
  withHeaders,
} from "../core/wire.ts";
import type { SimWorkout, WorkoutEdit } from "../core/workout.ts";
import { athlete, stravaOAuth, tokenRefusal } from "./oauth.ts";
import { type SubscriptionControls, stravaSubscription } from "./subscription.ts";
import { activity, detailedActivity, laps, SPORT_TYPES, stravaError, streams } from "./wire.ts";

interface StravaControls extends SubscriptionControls {
  /** The app's standing with Strava. It goes inactive when its owner stops paying. */
  standing: { active: boolean; athleteCapacity: number };
}

/** Odd numbers above 2^53, so that a client which reads them as doubles gets every one wrong. */
const FIRST_ACTIVITY_ID = 2n ** 53n + 1n;
const LARGEST_PAGE = 200;

export function strava(stage: Stage): Dialect<StravaControls> {
  const grants = createGrants(stage, {
    accessLifeS: 21_600,
    refreshLifeS: Number.POSITIVE_INFINITY,
    reuseAboveS: 3600,
  });
  const subscription = stravaSubscription(stage);
  const variants = variantsOf({ deadToken: z.enum(["Athlete", "Application"]).default("Athlete") });
  const standing = { active: true, athleteCapacity: Number.POSITIVE_INFINITY };
  // The read limits. Every call here is a read, so the overall limits, twice as high, are never met first.
  const windows = createRateWindows(stage.now, {
    short: { lengthMs: 15 * MINUTE_MS, limit: 100, aligned: true },
    long: { lengthMs: DAY_MS, limit: 1000, aligned: true },
  });

  function rateHeaders(spent?: string): Headers {
    const report = windows.report(spent);
    const usage = report.map(({ used }) => used).join();
    return {
      "x-ratelimit-limit": report.map(({ limit }) => limit * 2).join(),
      "x-ratelimit-usage": usage,
      "x-readratelimit-limit": report.map(({ limit }) => limit).join(),
      "x-readratelimit-usage": usage,
    };
  }

  const overLimit = (): SimReply => stravaError(429, "Application", "read rate limit", "exceeded");
  const badToken = (): SimReply =>
    variants.chosen.deadToken === "Athlete"
      ? stravaError(401, "Athlete", "access_token", "invalid")
      : stravaError(401, "Application", "", "invalid");
  const notFound = (): SimReply => stravaError(404, "Activity", "id", "invalid");
  const allows = (id: string, scope: string): boolean => stage.accounts.get(id)?.permissions.includes(scope) ?? false;
  const isVisible = ({ providerUserId: id, private: hidden }: SimWorkout): boolean =>
    allows(id, "activity:read_all") || (allows(id, "activity:read") && !hidden);

  function apiRoute(path: string, kind: CallKind, answer: (account: Account, call: Call) => SimReply): Route {
    function admit(call: Call): SimReply {
      if (windows.spend()) return overLimit();
      const account = grants.check(bearerToken(call));
      if (typeof account === "string") return badToken();
      if (!standing.active) return stravaError(403, "Application", "Status", "Inactive");
      if (kind !== "user" && !account.permissions.some((scope) => scope.startsWith("activity:read"))) {
        return stravaError(401, "AccessToken", "activity:read_permission", "missing");
      }
      return answer(account, call);
    }
    return { at: `GET /api/v3${path}`, kind, answer: (call) => withHeaders(admit(call), rateHeaders()) };
  }

  function activityRoute(path: string, kind: CallKind, answer: (workout: SimWorkout, call: Call) => SimReply): Route {
    return apiRoute(`/activities/:id${path}`, kind, (account, call) => {
      const workout = workoutOf(stage, account, call.id);
      return workout && isVisible(workout) ? answer(workout, call) : notFound();
    });
  }

  function list(account: Account, { query }: Call): SimReply {
    const after = wholeNumber(query, "after", Number.NEGATIVE_INFINITY) * 1000;
    const before = wholeNumber(query, "before", Number.POSITIVE_INFINITY) * 1000;
    const page = wholeNumber(query, "page", 1);
    const size = wholeNumber(query, "per_page", 30);
    if (!(page >= 1 && size >= 1 && size <= LARGEST_PAGE))
      return stravaError(400, "Application", "per page", "invalid");
    if (Number.isNaN(before) || Number.isNaN(after)) return stravaError(400, "Activity", "before", "invalid");
    if (after > stage.now()) return stravaError(400, "Activity", "after", "future");
    const direction = query.has("after") && !query.has("before") ? 1 : -1;
    const found = account.workouts
      .filter((w) => !w.deleted && isVisible(w) && w.summary.start > after && w.summary.start < before)
      .sort((a, b) => direction * (a.summary.start - b.summary.start));
    return json(200, found.slice((page - 1) * size, page * size).map(activity));
  }

  function serveStreams(workout: SimWorkout, { query }: Call): SimReply {
    const keys = query.get("keys");
    if (!keys || query.get("key_by_type") !== "true") return stravaError(400, "Stream", "keys", "missing");
    return workout.manual ? notFound() : json(200, streams(workout, keys.split(",")));
  }

  function event(
    workout: SimWorkout,
    aspect: "create" | "update" | "delete",
    updates?: Record<string, string>,
  ): Webhook {
    return subscription.event({
      object: "activity",
      objectId: workout.id,
      ownerId: workout.providerUserId,
      aspect,
      updates,
    });
  }

  /** Only title, type and privacy are reported, an event each. Cropping is silent. */
  function edited(workout: SimWorkout, edit: WorkoutEdit): Webhook[] {
    const owner = workout.providerUserId;
    if (edit.private !== undefined && allows(owner, "activity:read") && !allows(owner, "activity:read_all")) {
      return [event(workout, edit.private ? "delete" : "create")];
    }
    const changes = {
      title: edit.name,
      type: edit.sport && SPORT_TYPES[edit.sport],
      private: edit.private?.toString(),
    };
    return Object.entries(isVisible(workout) ? changes : {}).flatMap(([field, value]) =>
      value === undefined ? [] : [event(workout, "update", { [field]: value })],
    );
  }

  return {
    device: "Garmin Forerunner 965",
    scopes: [
      { name: "read", box: "required" },
      { name: "activity:read_all", box: "ticked" },
    ],
    newUserId: (serial) => String(70_000_000 + serial),
    newWorkoutId: (serial) => String(FIRST_ACTIVITY_ID + 2n * BigInt(serial)),
    settings: {
      API_URL: `${stage.url}/api/v3`,
      TOKEN_URL: `${stage.url}/oauth/token`,
      AUTHORIZE_URL: `${stage.url}/oauth/authorize`,
      APPROVED: "true",
    },
    grants,
    windows,
    routes: [
      activityRoute("", "detail", (workout) => json(200, detailedActivity(workout))),
      activityRoute("/streams", "streams", serveStreams),
      activityRoute("/laps", "detail", (workout) => json(200, laps(workout))),
      apiRoute("/athlete/activities", "list", list),
      apiRoute("/athlete", "user", (account) => json(200, athlete(account))),
      ...subscription.routes,
      ...stravaOAuth(stage, grants, standing),
    ],
    news: {
      created: (workouts) => workouts.filter(isVisible).map((workout) => event(workout, "create")),
      edited,
      deleted: (workout) => (isVisible(workout) ? [event(workout, "delete")] : []),
      revoked: ({ id }) => [
        subscription.event({
          object: "athlete",
          objectId: id,
          ownerId: id,
          aspect: "update",
          updates: { authorized: "false" },
        }),
      ],
    },
    delivery: subscription.delivery,
    refusals: {
      error: (status) =>
        status < 500
          ? stravaError(status, "resource", "path", "invalid")
          : { status, headers: { "content-type": "text/html" }, body: "<h1>Strava is temporarily unavailable</h1>" },
      throttle: () => withHeaders(overLimit(), rateHeaders("short")),
      quota: () => withHeaders(overLimit(), rateHeaders("long")),
      revoked: badToken,
      refuseRefresh: () => tokenRefusal("refresh"),
    },
    variants,
    controls: { ...subscription.controls, standing },
  };
}
