import type { Instant } from "../../vocabulary/workout.ts";
import { type Call, createClient, type Diagnosis, onBehalfOf, sameOriginAs } from "../client.ts";
import { countsIn } from "../rate-headers.ts";
import type { RateWindow, Session } from "../session.ts";
import type { ProviderContext, Settings } from "../settings.ts";
import { DAY_MS, endOf, HOUR_MS, MINUTE_MS } from "../time.ts";
import type { HttpReply } from "../transport.ts";

/** Calls a path under `/v1`. */
export type WahooApi = (session: Session, path: string, call: Omit<Call, "url">) => Promise<HttpReply>;

/** In the order of the headers, which is longest first. */
const PERIODS = [
  { name: "day", lengthMs: DAY_MS },
  { name: "hour", lengthMs: HOUR_MS },
  { name: "5-minutes", lengthMs: 5 * MINUTE_MS },
];

export function createApi(settings: Settings, context: ProviderContext): WahooApi {
  const client = createClient(context, {
    label: "Wahoo",
    allows: sameOriginAs(settings.apiUrl),
    diagnose: (reply) => diagnose(reply, context.now()),
    windows: (reply) => windowsOf(reply, context.now()),
  });
  return (session, path, call) => client(onBehalfOf(session, { ...call, url: `${settings.apiUrl}/v1${path}` }));
}

export function diagnose(reply: HttpReply, now: Instant): Diagnosis | undefined {
  if (reply.status === 403) return { kind: "forbidden", advice: "Connect again, and allow access to your workouts." };
  const until = reply.status === 429 ? statedReset(reply, now) : undefined;
  return until ? { kind: "limited", until } : undefined;
}

/** The header is 0 until a limit is reached. */
function statedReset(reply: HttpReply, now: Instant): Instant | undefined {
  const [seconds] = countsIn(reply, "x-ratelimit-reset");
  return seconds ? now + Math.min(seconds * 1000, DAY_MS) : undefined;
}

/** Windows are taken to follow the clock. If they do not, the next refusal says when a spent one really ends. */
function windowsOf(reply: HttpReply, now: Instant): RateWindow[] {
  const limits = countsIn(reply, "x-ratelimit-limit");
  const remaining = countsIn(reply, "x-ratelimit-remaining");
  const reset = statedReset(reply, now);
  return PERIODS.flatMap(({ name, lengthMs }, index) => {
    const [limit, left] = [limits[index], remaining[index]];
    if (limit === undefined || left === undefined) return [];
    const resetsAt = reset && left === 0 ? Math.min(reset, now + lengthMs) : endOf(lengthMs, now);
    return { name, limit, used: limit - left, lengthMs, resetsAt };
  });
}
