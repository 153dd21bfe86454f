import { gzipSync } from "node:zlib";
import { z } from "zod";
import { createGrants } from "../core/grants.ts";
import { oauthRoutes, standardRefusal } from "../core/oauth.ts";
import { planCall } from "../core/planned.ts";
import type { SimUser } from "../core/provider.ts";
import type { RateWindows } from "../core/rate-windows.ts";
import { type Account, type Dialect, hasClientFields, type Scope, type Stage } from "../core/stage.ts";
import { variantsOf } from "../core/variants.ts";
import {
  bearerToken,
  binary,
  type Call,
  type CallKind,
  empty,
  json,
  MINUTE_MS,
  type Route,
  type SimReply,
  type Webhook,
  wholeNumber,
  withHeaders,
} from "../core/wire.ts";
import type { SimWorkout } from "../core/workout.ts";
import { eventAnswers } from "./events.ts";
import { createKeys } from "./keys.ts";
import { wellnessRows } from "./wellness.ts";
import { activity, event, localStartOf, only, rateHeaders, sourceOf, stub } from "./wire.ts";

interface Controls {
  /** `WRITE` is a coach, and `READ` a follower. */
  share(athlete: SimUser, withUser: SimUser, permission: "WRITE" | "READ" | "NONE"): void;
  /** As "Regenerate" does in the user's settings. */
  regenerateKey(user: SimUser): void;
  /** The workout's feed sends its file again. */
  resync(workout: SimWorkout): void;
}

interface Caller {
  account: Account;
  byKey: boolean;
}

const SCOPES: Scope[] = ["ACTIVITY:READ", "WELLNESS:READ", "SETTINGS:READ", "CALENDAR:WRITE"].map((name) => ({
  name,
  box: "ticked",
}));

const failure = (status: number, error: string): SimReply => json(status, { status, error });
const DENIED = failure(403, "Access denied");

export function intervals(stage: Stage): Dialect<Controls> {
  const grants = createGrants(stage, { accessLifeS: Number.POSITIVE_INFINITY });
  const keys = createKeys(stage);
  const variants = variantsOf({
    /** What is left of the workouts that came from Garmin Connect, should Garmin bar them from the API. */
    garmin: z.enum(["whole", "stubs", "gone"]).default("whole"),
    gzip: z.boolean().default(true),
  });
  const permissions = new Map<string, string>();
  const resyncs = new Map<SimWorkout, number>();

  const isBarred = (workout: SimWorkout, how: string): boolean =>
    sourceOf(workout) === "GARMIN_CONNECT" && variants.chosen.garmin === how;
  const isStub = (workout: SimWorkout): boolean => sourceOf(workout) === "STRAVA" || isBarred(workout, "stubs");
  const isShown = (workout: SimWorkout): boolean => !workout.deleted && !isBarred(workout, "gone");
  const rowOf = (workout: SimWorkout): object =>
    isStub(workout) ? stub(workout) : activity(workout, resyncs.get(workout) ?? workout.uploadedAt);
  const limited = (windows: RateWindows, spent?: string): SimReply =>
    withHeaders(failure(429, "Too many requests"), rateHeaders(windows.report(spent)));

  function mayRead({ account, byKey }: Caller, athleteId: string, scope = "ACTIVITY:READ"): boolean {
    if (!byKey) return account.id === athleteId && account.permissions.includes(scope);
    return account.id === athleteId || (permissions.get(`${athleteId} ${account.id}`) ?? "NONE") !== "NONE";
  }

  function mayPlan({ account, byKey }: Caller, athleteId: string): boolean {
    if (!byKey) return account.id === athleteId && account.permissions.includes("CALENDAR:WRITE");
    return account.id === athleteId || permissions.get(`${athleteId} ${account.id}`) === "WRITE";
  }

  function apiRoute(at: string, kind: CallKind, answer: (caller: Caller, call: Call) => SimReply): Route {
    return {
      at: at.replace(" ", " /api/v1"),
      kind,
      userOf: (call) => keys.holderOf(call)?.id,
      answer(call) {
        const holder = keys.holderOf(call);
        const account = holder ?? grants.check(bearerToken(call));
        if (typeof account === "string") return failure(401, "Auth failed");
        const windows = holder ? keys.windowsOf(holder) : keys.pool;
        if (windows.spend()) return limited(windows);
        return withHeaders(answer({ account, byKey: holder !== undefined }, call), rateHeaders(windows.report()));
      },
    };
  }

  function workoutRoute(at: string, kind: CallKind, answer: (workout: SimWorkout) => SimReply): Route {
    return apiRoute(at, kind, (caller, { id }) => {
      const workout = stage.workouts.get(id);
      if (!workout || !isShown(workout)) return failure(404, "Activity not found");
      return mayRead(caller, workout.providerUserId) ? answer(workout) : DENIED;
    });
  }

  function list(caller: Caller, { id, query }: Call): SimReply {
    const athlete = id === "0" ? caller.account : stage.accounts.get(id);
    if (!athlete || !mayRead(caller, athlete.id)) return DENIED;
    const [oldest, newest] = [query.get("oldest"), query.get("newest") ?? new Date(stage.now()).toISOString()];
    if (!oldest) return failure(422, "Required request parameter 'oldest' is not present");
    const rows = athlete.workouts
      .filter((workout) => isShown(workout) && localStartOf(workout) >= oldest && localStartOf(workout) <= newest)
      .sort((a, b) => b.summary.start - a.summary.start)
      .slice(0, wholeNumber(query, "limit", Number.POSITIVE_INFINITY));
    return json(
      200,
      rows.map((workout) => only(query.get("fields"), rowOf(workout))),
    );
  }

  function wellness(caller: Caller, { id, query }: Call): SimReply {
    const athlete = id === "0" ? caller.account : stage.accounts.get(id);
    if (!athlete || !mayRead(caller, athlete.id, "WELLNESS:READ")) return DENIED;
    const rows = wellnessRows(athlete.nights, query.get("oldest") ?? "", query.get("newest") ?? "");
    return json(
      200,
      rows.map((row) => only(query.get("fields"), row)),
    );
  }

  function file(workout: SimWorkout): SimReply {
    if (isStub(workout)) return failure(422, "Cannot read this activity via the API");
    if (workout.manual) return failure(422, "Activity has no original file to download");
    if (!variants.chosen.gzip) return binary(workout.file());
    return withHeaders(binary(gzipSync(workout.file())), { "content-encoding": "gzip" });
  }

  /** As the real reply does, it holds the athlete's key. */
  function athleteRow(account: Account, permission: string | null): object {
    const key = permission === null ? keys.of(account) : null;
    return { id: account.id, name: account.name, status: "ACTIVE", icu_permission: permission, icu_api_key: key };
  }

  function athletesOf({ account, byKey }: Caller): SimReply {
    if (!byKey) return DENIED;
    const others = [...stage.accounts.values()].flatMap((other) => {
      const permission = permissions.get(`${other.id} ${account.id}`);
      return permission ? athleteRow(other, permission) : [];
    });
    return json(200, [athleteRow(account, null), ...others]);
  }

  function eventsOf(type: string): (workout: SimWorkout) => Webhook[] {
    return (workout) =>
      isStub(workout) ? [] : [event(stage, { id: workout.providerUserId }, type, { activity: { id: workout.id } })];
  }

  return {
    device: "Wahoo ELEMNT BOLT",
    scopes: SCOPES,
    newUserId: (serial) => `i${serial}`,
    newWorkoutId: (serial) => `i${90_000_000 + serial}`,
    settings: {
      API_URL: `${stage.url}/api/v1`,
      TOKEN_URL: `${stage.url}/api/oauth/token`,
      AUTHORIZE_URL: `${stage.url}/oauth/authorize`,
    },
    alwaysSet: ["API_URL"],
    keyOf: keys.of,
    grants,
    windows: keys.pool,
    variants,
    routes: [
      apiRoute("GET /athlete/:id", "user", ({ account }, { id }) =>
        id === "0" || id === account.id ? json(200, athleteRow(account, null)) : DENIED,
      ),
      apiRoute("GET /athletes", "user", athletesOf),
      apiRoute("GET /athlete/:id/activities", "list", list),
      apiRoute("GET /athlete/:id/wellness", "nights", wellness),
      workoutRoute("GET /activity/:id", "detail", (workout) => json(200, rowOf(workout))),
      workoutRoute("GET /activity/:id/file", "download", file),
      ...Object.entries(eventAnswers()).map(([at, answer]) =>
        apiRoute(at.replace(" ", " /athlete/:id"), planCall(at), (caller, call) => {
          const athlete = stage.accounts.get(call.id);
          return athlete && mayPlan(caller, athlete.id) ? answer(athlete.planned, call, caller.byKey) : DENIED;
        }),
      ),
      apiRoute("DELETE /disconnect-app", "revoke", ({ account, byKey }) => {
        if (!byKey) grants.revoke(account);
        return byKey ? DENIED : empty(200);
      }),
      ...oauthRoutes(stage, grants, {
        brand: "Intervals.icu",
        consentPath: "/oauth/authorize",
        tokenPaths: ["/api/oauth/token"],
        codeLifeMs: 2 * MINUTE_MS,
        forgetsRedirect: true,
        scopes: (query) => SCOPES.filter(({ name }) => query.get("scope")?.split(",").includes(name)),
        isClient: ({ form }) => hasClientFields(stage, form),
        tokenReply: ({ accessToken, account: { id, name, permissions: granted } }) => ({
          token_type: "Bearer",
          access_token: accessToken,
          scope: granted.join(","),
          athlete: { id, name },
        }),
      }),
    ],
    news: {
      created: (workouts) => workouts.flatMap(eventsOf("ACTIVITY_UPLOADED")),
      slept({ date }, account) {
        const records = wellnessRows(account.nights, date, date);
        return account.permissions.includes("WELLNESS:READ")
          ? [event(stage, account, "WELLNESS_UPDATED", { records })]
          : [];
      },
      edited: eventsOf("ACTIVITY_UPDATED"),
      deleted: eventsOf("ACTIVITY_DELETED"),
      revoked: (account) => [event(stage, account, "APP_SCOPE_CHANGED", { scope: "", deauthorized: true })],
      permissionsChanged: (account) => [
        event(stage, account, "APP_SCOPE_CHANGED", { scope: account.permissions.join(","), deauthorized: false }),
      ],
    },
    delivery: {
      accepts: (status) => status >= 200 && status < 300,
      deadlineMs: 10_000,
      retryDelaysMs: [2, 4, 8, 16, 32, 64, 128, 256].map((seconds) => seconds * 1000),
    },
    refusals: {
      error: (status) => failure(status, "The request failed"),
      throttle: () => limited(keys.pool, "short"),
      quota: () => limited(keys.pool, "day"),
      revoked: () => failure(401, "Auth failed"),
      refuseRefresh: () => standardRefusal("refresh"),
    },
    controls: {
      share: (athlete, withUser, permission) =>
        void permissions.set(`${athlete.providerUserId} ${withUser.providerUserId}`, permission),
      regenerateKey({ providerUserId }) {
        const account = stage.accounts.get(providerUserId);
        if (account) keys.drop(account);
      },
      resync: (workout) => void resyncs.set(workout, stage.now()),
    },
  };
}
