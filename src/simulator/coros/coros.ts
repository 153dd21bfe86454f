import { z } from "zod";
import { createGrants } from "../core/grants.ts";
import { oauthRoutes } from "../core/oauth.ts";
import { createRateWindows } from "../core/rate-windows.ts";
import { type Account, type Dialect, hasClientFields, type Scope, type Stage, workoutOf } from "../core/stage.ts";
import { fileOrigin, filesAt, variantsOf } from "../core/variants.ts";
import {
  binary,
  type Call,
  type CallKind,
  DAY_MS,
  empty,
  json,
  jsonFields,
  MINUTE_MS,
  type Route,
  type SimReply,
  wholeNumber,
} from "../core/wire.ts";
import { dailyList, lastThreeDays } from "./nights.ts";
import { planAnswers } from "./plans.ts";
import { described, envelope, modesOf, push } from "./wire.ts";

interface CorosControls {
  /** Changes take effect at once. Without `permitted`, COROS's staff have not let the app read workouts. */
  standing: { permitted: boolean; takesPlans: boolean };
}

const SCOPES: Scope[] = [{ name: "workouts", box: "required" }];
const TOKEN_LIFE_S = 30 * 86_400;
const CYCLE_MS = 5 * MINUTE_MS;

const tooMany = (): SimReply => json(429, { message: "Too many requests" });

export function coros(stage: Stage): Dialect<CorosControls> {
  // A signing token is 16 to 32 letters and digits.
  stage.app.webhookSecret = stage.app.webhookSecret.replaceAll("-", "");
  const standing = { permitted: true, takesPlans: true };
  // An app that was set up without a signing token gets its pushes unsigned.
  const variants = variantsOf({ fileOrigin, signs: z.boolean().default(true) });
  const files = (): string => filesAt(stage.url, variants.chosen.fileOrigin);
  const grants = createGrants(stage, {
    accessLifeS: TOKEN_LIFE_S,
    refreshLifeS: Number.POSITIVE_INFINITY,
    extendsLife: true,
  });
  const windows = createRateWindows(stage.now, { minute: { lengthMs: MINUTE_MS, limit: 1000, aligned: true } });

  function apiRoute(at: string, kind: CallKind, answer: (account: Account, query: URLSearchParams) => SimReply): Route {
    function admit(call: Call): SimReply {
      const query = kind === "planWrite" ? call.form : call.query;
      if (windows.spend()) return tooMany();
      if (!(kind === "planWrite" ? standing.takesPlans : standing.permitted)) return envelope("30009");
      const [token, openId] = [query.get("token"), query.get("openId")];
      if (!token || !openId) return envelope("1031");
      if (!stage.accounts.has(openId)) return envelope("5010");
      const account = grants.check(token);
      return typeof account === "string" || account.id !== openId ? envelope("5006") : answer(account, query);
    }
    return { at, kind, answer: admit };
  }

  /** Undefined for more than 30 days, or more than three months back. */
  function daysAsked(query: URLSearchParams): [from: number, last: number] | undefined {
    const [from, last] = [midnightOf(query.get("startDate")), midnightOf(query.get("endDate"))];
    const today = new Date(stage.now());
    const earliest = Date.UTC(today.getUTCFullYear(), today.getUTCMonth() - 3, today.getUTCDate());
    return from >= earliest && last >= from && last - from < 30 * DAY_MS ? [from, last] : undefined;
  }

  function daily({ nights }: Account, query: URLSearchParams): SimReply {
    const days = daysAsked(query);
    return days ? envelope("0000", { dailyList: dailyList(nights, ...days) }) : envelope("5001");
  }

  function list(account: Account, query: URLSearchParams): SimReply {
    const days = daysAsked(query);
    if (!days) return envelope("5001");
    const [from, last] = days;
    const found = account.workouts.filter(({ deleted, summary }) => {
      const local = summary.start + summary.utcOffsetS * 1000;
      return !deleted && local >= from && local < last + DAY_MS;
    });
    return envelope(
      "0000",
      found.map((workout) => described(stage, files(), workout)),
    );
  }

  function detail(account: Account, query: URLSearchParams): SimReply {
    if (!["labelId", "mode", "subMode"].every((name) => query.has(name))) return envelope("1031");
    const workout = workoutOf(stage, account, query.get("labelId") ?? "");
    const isFound =
      workout &&
      Object.entries(modesOf(workout.summary, workout.sportCode)).every(
        ([name, code]) => wholeNumber(query, name) === code,
      );
    return isFound ? envelope("0000", described(stage, files(), workout)) : envelope("5016");
  }

  /** It refuses a token, so that a client which leaks one is found out. */
  function download({ id, query, headers }: Call): SimReply {
    const workout = stage.workouts.get(id);
    if (headers.authorization || headers.token || query.has("token")) return empty(400);
    if (!(wholeNumber(query, "expires") > stage.now())) return empty(403);
    if (!workout || workout.deleted || workout.manual) return empty(404);
    return binary(workout.file(query.has("leg") ? wholeNumber(query, "leg") : undefined));
  }

  function deauthorize({ headers }: Call): SimReply {
    if (!headers.token) return envelope("1031");
    const account = grants.check(headers.token);
    if (typeof account === "string") return envelope("5006");
    grants.revoke(account);
    return envelope("0000");
  }

  return {
    device: "COROS PACE 3",
    scopes: SCOPES,
    newUserId: (serial) => stage.random.text(24) + serial.toString(16).padStart(8, "0"),
    newWorkoutId: (serial) => String(470_000_000_000_000_000n + BigInt(serial)),
    settings: {
      API_URL: stage.url,
      TOKEN_URL: `${stage.url}/oauth2/accesstoken`,
      AUTHORIZE_URL: `${stage.url}/oauth2/authorize`,
    },
    grants,
    windows,
    routes: [
      apiRoute("GET /coros/bindState", "permissions", () => envelope("0000", { bindState: 1 })),
      apiRoute("GET /v2/coros/sport/list", "list", list),
      apiRoute("GET /coros/daily/query", "nights", daily),
      apiRoute("GET /v2/coros/sport/detail/fit", "detail", detail),
      {
        at: "GET /oss/:id.fit",
        kind: "download",
        userOf: ({ id }) => stage.workouts.get(id)?.providerUserId,
        answer: download,
      },
      ...Object.entries(planAnswers(stage)).map(([at, answer]) => apiRoute(at, "planWrite", answer)),
      { at: "POST /oauth2/deauthorize", kind: "revoke", answer: deauthorize },
      ...oauthRoutes(stage, grants, {
        brand: "COROS",
        consentPath: "/oauth2/authorize",
        tokenPaths: ["/oauth2/accesstoken"],
        refreshPath: "/oauth2/refresh-token",
        codeLifeMs: 30 * MINUTE_MS,
        denialFields: {},
        scopes: () => SCOPES,
        objection: (query) =>
          /^[a-z\d]{1,128}$/i.test(query.get("state") ?? "")
            ? undefined
            : "state must be up to 128 letters and digits.",
        isClient: ({ form }) => hasClientFields(stage, form),
        refusal: (reason) => envelope(reason === "code" || reason === "refresh" ? "5006" : "5001"),
        tokenReply: ({ accessToken, refreshToken, account }, refreshed) =>
          refreshed
            ? { result: "0000", message: "OK" }
            : { access_token: accessToken, refresh_token: refreshToken, expires_in: TOKEN_LIFE_S, openId: account.id },
      }),
    ],
    following: () => ({ keeps: "laps" }),
    news: {
      created(workouts) {
        const sportDataList = workouts.map((w) => ({ openId: w.providerUserId, ...described(stage, files(), w) }));
        return workouts.length > 0 ? [push(stage, variants.chosen, { sportDataList })] : [];
      },
      slept: (night, { nights }) => [push(stage, variants.chosen, { batchDailyList: [lastThreeDays(nights, night)] })],
    },
    delivery: {
      accepts: (status, body) => status === 200 && jsonFields(body).result === "0000",
      deadlineMs: Number.POSITIVE_INFINITY,
      retryDelaysMs: [1000, 1000, ...Array.from({ length: DAY_MS / CYCLE_MS - 1 }, () => CYCLE_MS)],
    },
    refusals: {
      error: (status) => json(status, { message: "The request failed" }),
      throttle: tooMany,
      quota: tooMany,
      revoked: ({ query }) => (query.has("expires") ? empty(403) : envelope("5006")),
      refuseRefresh: () => envelope("5006"),
    },
    variants,
    controls: { standing },
  };
}

/** NaN unless the text is `yyyyMMdd`. */
function midnightOf(text: string | null): number {
  const match = /^(\d{4})(\d\d)(\d\d)$/.exec(text ?? "");
  return match ? Date.parse(match.slice(1).join("-")) : Number.NaN;
}
