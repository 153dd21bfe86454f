import { z } from "zod";
import type { Instant } from "../../vocabulary/workout.ts";
import { createClient, type Diagnosis, sameOriginAs, withQuery } from "../client.ts";
import { ProviderError } from "../errors.ts";
import type { Session } from "../session.ts";
import type { ProviderContext, Settings } from "../settings.ts";
import { endOf, MINUTE_MS } from "../time.ts";
import type { HttpReply } from "../transport.ts";
import { parseJson, readReply } from "../wire.ts";

interface Question<Data> {
  what: string;
  path: string;
  query?: Record<string, string | number>;
  data: z.ZodType<Data>;
}

/** Gives the `data` of the reply, or null where COROS finds no such workout. */
export type CorosApi = <Data>(session: Session, question: Question<Data>) => Promise<Data | null>;

export const SUCCESS = "0000";
const NOT_FOUND = "5016";

const MEANINGS: Record<string, Diagnosis> = {
  "1031": { kind: "permanent", advice: "It says that a parameter is wrong." },
  "5001": { kind: "permanent", advice: "It says that a parameter is wrong." },
  "5006": { kind: "unauthorized", advice: "It says that the authorization is invalid." },
  "5010": { kind: "unauthorized", advice: "It does not know the athlete's account." },
  "30009": { kind: "misconfigured", advice: "The app lacks a permission. Ask COROS to grant it." },
};

const envelope = z.object({ result: z.string().regex(/^\d{1,8}$/) });

export function createApi(settings: Settings, context: ProviderContext): CorosApi {
  const client = createClient(context, {
    label: "COROS",
    allows: sameOriginAs(settings.apiUrl),
    diagnose: (reply) => diagnose(reply, context.now()),
  });
  return async ({ accessToken: token, providerUserId: openId, meter }, { what, path, query, data }) => {
    // The address holds the token. The client's errors never quote one.
    const url = withQuery(settings.apiUrl + path, { token, openId, ...query });
    const reply = await client({ what, url, meter });
    if (resultOf(reply) === NOT_FOUND) return null;
    return readReply(z.object({ data }), succeeded(reply), `COROS's reply with ${what}`).data;
  };
}

/** COROS refuses with a 200 as readily as with any other status, so the `result` is read first. */
export function diagnose(reply: HttpReply, now: Instant): Diagnosis | undefined {
  if (reply.status === 429) return { kind: "limited", until: endOf(MINUTE_MS, now) };
  const result = resultOf(reply);
  if (result === undefined || result === SUCCESS || result === NOT_FOUND) return undefined;
  const { advice = "", ...trouble } = MEANINGS[result] ?? { kind: "transient" };
  return { ...trouble, advice: `Its result was ${result}. ${advice}`.trim() };
}

/** A 200 with no envelope is a gateway's page, and must not pass for success. */
export function succeeded(reply: HttpReply): HttpReply {
  if (resultOf(reply) === SUCCESS) return reply;
  throw new ProviderError({ kind: "transient" }, "COROS's reply does not say that the call succeeded.");
}

function resultOf({ body }: HttpReply): string | undefined {
  return envelope.safeParse(parseJson(body)).data?.result;
}
