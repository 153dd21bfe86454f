import { z } from "zod";
import { createClient, type Diagnosis, sameOriginAs, withQuery } from "./client.ts";
import { ConsentRefused, ProviderError, troubleOf } from "./errors.ts";
import type { Consent, GrantState, Renewal, Tokens, WebhookRequest } from "./provider.ts";
import type { ProviderContext, Settings } from "./settings.ts";
import type { HttpReply } from "./transport.ts";
import { orNull, readReply } from "./wire.ts";

interface OAuthDialect {
  label: string;
  /** Where the client's id and secret go. */
  credentialsIn: "header" | "body";
  /** Whose fault a 400 or 401 is, for a provider that does not use OAuth's error codes. */
  blame?(body: string): Blame;
  /** Asked first, of every reply: for a refusal that comes with a 200, or that needs advice of its own. */
  diagnose?(reply: HttpReply): Diagnosis | undefined;
}

export type Blame = "grant" | "client" | "unclear";

export interface OAuth {
  consentUrl(consent: Consent, extra?: Record<string, string>): string;
  /** The reply is returned too, for the fields that a provider adds to it. */
  redeem(query: WebhookRequest["query"], extra: Record<string, string>): Promise<{ tokens: Tokens; reply: HttpReply }>;
  refresh: Renewal["refresh"];
}

const LONGEST_TOKEN = 10_000;

const tokenReply = z.object({
  access_token: z.string().min(1).max(LONGEST_TOKEN),
  refresh_token: orNull(z.string().min(1).max(LONGEST_TOKEN)),
  expires_in: orNull(z.coerce.number().positive()),
});

/**
 * The authorization-code flow. A conforming OAuth library would not do: it percent-encodes Basic credentials and
 * rejects the replies and errors that these providers really send.
 */
export function createOAuth(settings: Settings, context: ProviderContext, dialect: OAuthDialect): OAuth {
  const { label, credentialsIn, blame = blameByErrorCode } = dialect;
  const call = createClient(context, {
    label,
    allows: sameOriginAs(settings.tokenUrl),
    diagnose: (reply) => dialect.diagnose?.(reply) ?? diagnose(reply),
  });

  function diagnose({ status, body }: HttpReply): Diagnosis | undefined {
    if (status < 300 || status === 408 || status === 429 || status >= 500) return undefined;
    if (status !== 400 && status !== 401) {
      // A firewall's 403 or a wrong address says nothing about the athlete's grant.
      return status === 403 ? { kind: "transient" } : { kind: "misconfigured", advice: "Check the token URL." };
    }
    const fault = blame(body.toString());
    if (fault === "grant" || (fault === "unclear" && status === 400)) return { kind: "unauthorized" };
    return { kind: "misconfigured", advice: "Check the client id and secret." };
  }

  async function requestTokens(form: Record<string, string>): Promise<{ tokens: Tokens; reply: HttpReply }> {
    const askedAt = context.now();
    const reply = await call({
      what: "a token",
      url: settings.tokenUrl,
      ...(credentialsIn === "header"
        ? { form, headers: { ...basicCredentials(settings), accept: "application/json;charset=UTF-8" } }
        : { form: { ...form, ...clientCredentials(settings) } }),
    });
    const issued = readReply(tokenReply, reply, `${label}'s token`);
    const expiresAt = issued.expires_in === null ? null : askedAt + Math.floor(issued.expires_in * 1000);
    return { tokens: { accessToken: issued.access_token, refreshToken: issued.refresh_token, expiresAt }, reply };
  }

  return {
    consentUrl: ({ redirectUri, state }, extra) =>
      withQuery(settings.authorizeUrl, {
        response_type: "code",
        client_id: settings.clientId,
        redirect_uri: redirectUri,
        state,
        ...extra,
      }),

    async redeem(query, extra) {
      try {
        return await requestTokens({ grant_type: "authorization_code", code: codeIn(query, label), ...extra });
      } catch (error) {
        if (troubleOf(error) !== "unauthorized") throw error;
        throw new ConsentRefused("expired", `${label} did not accept the approval, which may have expired. Try again.`);
      }
    },

    async refresh({ refreshToken }) {
      if (!refreshToken) throw new ProviderError({ kind: "unauthorized" }, `No ${label} refresh token is stored.`);
      const { tokens } = await requestTokens({ grant_type: "refresh_token", refresh_token: refreshToken });
      return { ...tokens, refreshToken: tokens.refreshToken ?? refreshToken };
    },
  };
}

function codeIn(query: WebhookRequest["query"], label: string): string {
  if (query.code && !query.error) return query.code;
  throw new ConsentRefused("denied", `${label} did not give access. Try again, and approve the request.`);
}

function blameByErrorCode(body: string): Blame {
  if (/invalid_grant|invalid_token/.test(body)) return "grant";
  return /invalid_client|unauthorized_client|unsupported_grant_type/.test(body) ? "client" : "unclear";
}

export function basicCredentials({ clientId, clientSecret }: Settings): { authorization: string } {
  return { authorization: `Basic ${Buffer.from(`${clientId}:${clientSecret}`).toString("base64")}` };
}

export function clientCredentials(settings: Settings): { client_id: string; client_secret: string } {
  return { client_id: settings.clientId, client_secret: settings.clientSecret };
}

/** A refusal is an answer. An outage or a rate limit is not, and is thrown on. */
export function standingAfter(error: unknown): GrantState {
  if (troubleOf(error) === "unauthorized") return "revoked";
  if (troubleOf(error) === "forbidden") return "permission-missing";
  throw error;
}

export function unlessRevokedAlready(error: unknown): void {
  if (troubleOf(error) !== "unauthorized") throw error;
}
