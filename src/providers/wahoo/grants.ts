import { z } from "zod";
import type { Diagnosis } from "../client.ts";
import { ConsentRefused, troubleOf } from "../errors.ts";
import { createOAuth, standingAfter, unlessRevokedAlready } from "../oauth.ts";
import type { Grants } from "../provider.ts";
import type { ProviderContext, Settings } from "../settings.ts";
import { MINUTE_MS } from "../time.ts";
import type { HttpReply } from "../transport.ts";
import { id, orNull, readReply } from "../wire.ts";
import type { WahooApi } from "./api.ts";

/** Without `offline_data` Wahoo sends no webhook. */
export const SCOPES = ["user_read", "workouts_read", "offline_data"];
export const PLAN_SCOPES = ["plans_read", "plans_write", "workouts_write"];

export function createGrants(api: WahooApi, settings: Settings, context: ProviderContext): Grants {
  const oauth = createOAuth(settings, context, { label: "Wahoo", credentialsIn: "body", diagnose: tooManyTokens });

  return {
    consentUrl: (consent) =>
      oauth.consentUrl(consent, { scope: [...SCOPES, ...(consent.sendsPlans ? PLAN_SCOPES : [])].join(" ") }),

    async connect({ redirectUri }, query) {
      const { tokens, reply } = await oauth.redeem(query, { redirect_uri: redirectUri });
      // OAuth leaves the scope out of the reply when it is what was asked for.
      const granted =
        readReply(z.object({ scope: orNull(z.string()) }), reply, "Wahoo's token").scope?.split(/[\s,]+/) ?? SCOPES;
      if (!SCOPES.every((scope) => granted.includes(scope))) throw permissionMissing();

      const session = { providerUserId: "", accessToken: tokens.accessToken };
      const user = await api(session, "/user", { what: "the athlete's id" }).catch((error: unknown) => {
        throw troubleOf(error) === "forbidden" ? permissionMissing() : error;
      });
      return { providerUserId: readReply(z.object({ id }), user, "Wahoo's user").id, tokens };
    },

    // An athlete may hold ten tokens, and the old ones go only once a new one is used: a timer would use them up.
    renewal: { marginMs: 5 * MINUTE_MS, keepAliveMs: null, refresh: oauth.refresh },

    check: (session) =>
      api(session, "/workouts?page=1&per_page=1", { what: "the latest workout" }).then(() => "active", standingAfter),

    async revoke(session) {
      await api(session, "/permissions", { what: "a disconnection", method: "DELETE" }).catch(unlessRevokedAlready);
    },
  };
}

function permissionMissing(): ConsentRefused {
  return new ConsentRefused(
    "permission-missing",
    "Wahoo did not share workouts. Try again, and allow all that is asked.",
  );
}

function tooManyTokens({ status, body }: HttpReply): Diagnosis | undefined {
  if (status !== 400 || !/too many unrevoked/i.test(body.toString())) return undefined;
  const advice = "The athlete has too many tokens. They must remove this app in Wahoo's, and then connect again.";
  return { kind: "forbidden", advice };
}
