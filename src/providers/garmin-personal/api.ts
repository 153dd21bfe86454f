import { z } from "zod";
import type { Instant } from "../../vocabulary/workout.ts";
import { type Call, type Client, createClient, type Diagnosis, sameOriginAs } from "../client.ts";
import type { ProviderContext } from "../settings.ts";
import { HOUR_MS } from "../time.ts";
import type { HttpReply } from "../transport.ts";
import { parseJson } from "../wire.ts";

export const LABEL = "Garmin Connect";

const throttled = z.object({ retryInSeconds: z.number().positive() });

/** Its calls take a path in place of a URL. */
export function createApi(baseUrl: string, context: ProviderContext): Client {
  const client = createClient(context, {
    label: LABEL,
    allows: sameOriginAs(baseUrl),
    diagnose: (reply) => diagnose(reply, context.now()),
  });
  // Some paths answer 406 to any narrower `accept`.
  return (call: Call) => client({ ...call, url: baseUrl + call.url, headers: { accept: "*/*", ...call.headers } });
}

/** The wait is in the body: there is no `Retry-After`. */
function diagnose({ status, body }: HttpReply, now: Instant): Diagnosis | undefined {
  const wait = status === 429 ? throttled.safeParse(parseJson(body)).data : undefined;
  return wait && { kind: "limited", until: now + Math.min(wait.retryInSeconds * 1000, HOUR_MS) };
}
