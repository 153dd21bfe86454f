import { randomUUID } from "node:crypto";
import type { Instant } from "../../vocabulary/workout.ts";
import { type Call, type Client, createClient, onBehalfOf, sameOriginAs } from "../client.ts";
import { ProviderError } from "../errors.ts";
import { countsIn } from "../rate-headers.ts";
import type { RateWindow, Session } from "../session.ts";
import type { ProviderContext, Settings } from "../settings.ts";
import { DAY_MS, MINUTE_MS } from "../time.ts";
import type { HttpReply } from "../transport.ts";

export interface PolarApi {
  base: string;
  call: Client;
}

export const ACCEPT_CONSENTS = "Accept Polar's mandatory consents at https://account.polar.com.";

const WINDOWS = [
  { name: "15-minutes", lengthMs: 15 * MINUTE_MS },
  { name: "day", lengthMs: DAY_MS },
];

export function createApi(settings: Settings, context: ProviderContext): PolarApi {
  const call = createClient(context, {
    label: "Polar",
    allows: sameOriginAs(settings.apiUrl),
    windows: (reply) => windowsOf(reply, context.now()),
  });
  return { base: settings.apiUrl, call };
}

/** Reads an athlete's data. A 403 may only mean that they were never registered, as with an adopted token. */
export async function readAs(api: PolarApi, session: Session, call: Call): Promise<HttpReply> {
  const request = onBehalfOf(session, { ...call, expect: [...(call.expect ?? []), 403] });
  let reply = await api.call(request);
  if (reply.status === 403 && (await register(api, session)) === 200) reply = await api.call(request);
  if (reply.status !== 403) return reply;
  const advice = `${ACCEPT_CONSENTS} If that does not help, connect again.`;
  throw new ProviderError({ kind: "forbidden" }, `Polar answered 403 when asked for ${call.what}. ${advice}`);
}

/** Returns Polar's status. The member id is new each time, since one that is taken leaves the athlete unregistered. */
export async function register(api: PolarApi, session: Session): Promise<number> {
  const call = { what: "a registration", url: `${api.base}/users`, json: { "member-id": randomUUID() } };
  return (await api.call(onBehalfOf(session, { ...call, expect: [403, 409] }))).status;
}

function windowsOf(reply: HttpReply, now: Instant): RateWindow[] {
  const limits = countsIn(reply, "ratelimit-limit");
  const usage = countsIn(reply, "ratelimit-usage");
  const resets = countsIn(reply, "ratelimit-reset");
  return WINDOWS.flatMap(({ name, lengthMs }, index) => {
    const [limit, used, resetS] = [limits[index], usage[index], resets[index]];
    if (limit === undefined || used === undefined) return [];
    // The reset is taken as seconds to go, unless it is so large that it can only be a Unix time.
    const resetMs = resetS === undefined ? lengthMs : resetS * 1000;
    const resetsAt = resetMs > 365 * DAY_MS ? resetMs : now + resetMs;
    return [{ name, limit, used, lengthMs, resetsAt: Math.min(resetsAt, now + lengthMs) }];
  });
}
