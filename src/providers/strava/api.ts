import type { Instant } from "../../vocabulary/workout.ts";
import { type Client, createClient, type Diagnosis, retryAfter, sameOriginAs } from "../client.ts";
import type { RateWindow } from "../provider.ts";
import { countsIn } from "../rate-headers.ts";
import type { ProviderContext, Settings } from "../settings.ts";
import { DAY_MS, endOf, MINUTE_MS } from "../time.ts";
import type { HttpReply } from "../transport.ts";

export interface StravaApi {
  base: string;
  call: Client;
}

const QUARTER_HOUR_MS = 15 * MINUTE_MS;
const BUCKETS = { overall: "x-ratelimit", read: "x-readratelimit" };
/** They follow the clock. */
const PERIODS = [
  { name: "15-minutes", lengthMs: QUARTER_HOUR_MS },
  { name: "day", lengthMs: DAY_MS },
];

export function createApi(settings: Settings, context: ProviderContext): StravaApi {
  const call = createClient(context, {
    label: "Strava",
    allows: sameOriginAs(settings.apiUrl),
    diagnose: (reply) => diagnose(reply, context.now()),
    windows: (reply) => windowsOf(reply, context.now()),
  });
  return { base: settings.apiUrl, call };
}

/** Whether an error's body puts the fault on the operator's app rather than on an athlete. */
export function blamesApplication(body: string): boolean {
  return /"resource"\s*:\s*"Application"/.test(body);
}

function diagnose(reply: HttpReply, now: Instant): Diagnosis | undefined {
  if (reply.status === 429) {
    const resets = windowsOf(reply, now).flatMap(({ used, limit, resetsAt }) => (used >= limit ? resetsAt : []));
    return { kind: "limited", until: Math.max(retryAfter(reply, now) ?? endOf(QUARTER_HOUR_MS, now), ...resets) };
  }
  if (![400, 401, 403].includes(reply.status)) return undefined;
  const body = reply.body.toString();
  if (blamesApplication(body)) {
    const advice = /inactive/i.test(body)
      ? "The app is inactive: its owner must have a Strava subscription."
      : "Check LAPWING_STRAVA_CLIENT_ID and LAPWING_STRAVA_CLIENT_SECRET.";
    return { kind: "misconfigured", advice };
  }
  if (body.includes("read_permission")) {
    return { kind: "forbidden", advice: "Connect again, and allow access to your activities." };
  }
  return undefined;
}

function windowsOf(reply: HttpReply, now: Instant): RateWindow[] {
  return Object.entries(BUCKETS).flatMap(([bucket, prefix]) => {
    const limits = countsIn(reply, `${prefix}-limit`);
    const usage = countsIn(reply, `${prefix}-usage`);
    return PERIODS.flatMap(({ name, lengthMs }, index) => {
      const [limit, used] = [limits[index], usage[index]];
      if (limit === undefined || used === undefined) return [];
      return { name: `${bucket}-${name}`, limit, used, resetsAt: endOf(lengthMs, now) };
    });
  });
}
