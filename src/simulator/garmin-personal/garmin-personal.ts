import { z } from "zod";
import { createGrants } from "../core/grants.ts";
import { createRateWindows } from "../core/rate-windows.ts";
import { type Account, type Dialect, type Stage, workoutOf } from "../core/stage.ts";
import { variantsOf } from "../core/variants.ts";
import {
  bearerToken,
  binary,
  type Call,
  type CallKind,
  empty,
  int64,
  json,
  MINUTE_MS,
  type Route,
  type SimReply,
  unixS,
  wholeNumber,
} from "../core/wire.ts";
import { NIGHT_ANSWERS } from "./nights.ts";
import { detail, listed, localDateOf } from "./wire.ts";
import { streamedZip } from "./zip.ts";

/** One user had an empty 500 for any more. */
const LARGEST_PAGE = 62;

const failure = (status: number, error: string): SimReply => json(status, { error });
const acceptsAnything = ({ headers }: Call): boolean => headers.accept?.includes("*/*") ?? false;

/** The one key belongs to the first user, unless the variant `owner` names another. */
export function garminPersonal(stage: Stage): Dialect {
  const key = `GCDC_${stage.app.clientSecret}`;
  const part = (value: object): string => Buffer.from(JSON.stringify(value)).toString("base64url");
  const grants = createGrants(stage, {
    accessLifeS: 24 * 3600,
    accessToken: (_account, expiresAt) =>
      `${part({ alg: "RS256" })}.${part({ exp: unixS(expiresAt) })}.${stage.random.text(40)}`,
  });
  const windows = createRateWindows(stage.now, { minute: { lengthMs: MINUTE_MS, limit: 100 } });
  const variants = variantsOf({
    keyExpired: z.boolean().default(false),
    owner: z.string().nullable().default(null),
    deflate: z.boolean().default(true),
  });

  function limited(): SimReply {
    const [window] = windows.report("minute");
    return json(429, { count: window?.used, limit: window?.limit, retryInSeconds: window?.resetS });
  }

  function exchange(call: Call): SimReply {
    const { keyExpired, owner } = variants.chosen;
    const [account] = owner === null ? stage.accounts.values() : [stage.accounts.get(owner)];
    if (!acceptsAnything(call)) return empty(406);
    if (call.headers.authorization !== `ApiKey ${key}` || keyExpired || !account) return failure(401, "invalid_key");
    return { status: 200, headers: { "content-type": "text/plain" }, body: grants.issue(account, []).accessToken };
  }

  function apiRoute(at: string, kind: CallKind, answer: (account: Account, call: Call) => SimReply): Route {
    function admit(call: Call): SimReply {
      const account = grants.check(bearerToken(call));
      return typeof account === "string" || variants.chosen.keyExpired ? empty(401) : answer(account, call);
    }
    return { at: `GET ${at}`, kind, answer: (call) => (windows.spend() ? limited() : admit(call)) };
  }

  function list(account: Account, { query }: Call): SimReply {
    const [start, limit] = [wholeNumber(query, "start", 0), wholeNumber(query, "limit", 99)];
    const [first, last] = [query.get("startDate") ?? "0000-01-01", query.get("endDate") ?? "9999-12-31"];
    if (!(start >= 0 && limit > 0) || ![first, last].every((date) => /^\d{4}-\d\d-\d\d$/.test(date))) {
      return failure(400, "BAD_REQUEST");
    }
    if (limit > LARGEST_PAGE) return empty(500);
    const all = account.workouts
      .filter((workout) => !workout.deleted && localDateOf(workout) >= first && localDateOf(workout) <= last)
      .sort((a, b) => b.summary.start - a.summary.start);
    return json(200, all.slice(start, start + limit).map(listed));
  }

  function download(account: Account, call: Call): SimReply {
    const workout = workoutOf(stage, account, call.id);
    if (!acceptsAnything(call)) return empty(406);
    if (!workout || workout.manual) return failure(404, "NOT_FOUND");
    const name = `${workout.id}_ACTIVITY.${workout.fileType.toLowerCase()}`;
    return binary(streamedZip(name, workout.file(), variants.chosen.deflate));
  }

  return {
    device: "Garmin Forerunner 965",
    scopes: [],
    newUserId: (serial) => String(serial),
    newWorkoutId: (serial) => String(24_500_000_000 + serial),
    settings: { KEY: key, API_URL: stage.url },
    noApp: true,
    keyOf: () => undefined,
    grants,
    windows,
    variants,
    routes: [
      { at: "POST /personalapitoken-service/personal-api/personal-api-key/token", kind: "refresh", answer: exchange },
      apiRoute("/userprofile-service/userprofile/settings", "user", ({ id }) =>
        json(200, { id: int64(id), timeZone: "UTC", measurementSystem: "metric" }),
      ),
      apiRoute("/activitylist-service/activities/search/activities", "list", list),
      apiRoute("/activity-service/activity/:id", "detail", (account, { id }) => {
        const workout = workoutOf(stage, account, id);
        return workout ? json(200, detail(workout)) : failure(404, "NOT_FOUND");
      }),
      apiRoute("/download-service/files/activity/:id", "download", download),
      ...Object.entries(NIGHT_ANSWERS).map(([at, answer]) => apiRoute(at, "nights", answer)),
    ],
    news: { created: () => [], slept: () => [] },
    delivery: { accepts: () => true, deadlineMs: 0, retryDelaysMs: [] },
    refusals: {
      error: (status) => failure(status, "The request failed"),
      throttle: limited,
      quota: limited,
      revoked: () => empty(401),
      refuseRefresh: () => failure(401, "invalid_key"),
    },
    controls: {},
  };
}
