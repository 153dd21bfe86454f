import { z } from "zod";
import { createClient, onBehalfOf, sameOriginAs, withQuery } from "../client.ts";
import { createOAuth, standingAfter, unlessRevokedAlready } from "../oauth.ts";
import type { Grants } from "../provider.ts";
import type { ProviderContext, Settings } from "../settings.ts";
import { DAY_MS, MINUTE_MS } from "../time.ts";
import { id, parseJson, readReply } from "../wire.ts";
import type { SuuntoApi } from "./api.ts";
import { listBy } from "./workouts.ts";

const named = z.object({ user: id });

export function createGrants(api: SuuntoApi, settings: Settings, context: ProviderContext): Grants {
  const oauth = createOAuth(settings, context, { label: "Suunto", credentialsIn: "header" });
  const authServer = createClient(context, { label: "Suunto", allows: sameOriginAs(settings.tokenUrl) });
  const deauthorizeUrl = withQuery(new URL("deauthorize", settings.tokenUrl).href, { client_id: settings.clientId });
  const list = listBy("start", api);

  return {
    consentUrl: (consent) => oauth.consentUrl(consent, { scope: "workout" }),

    async connect({ redirectUri }, query) {
      const { tokens, reply } = await oauth.redeem(query, { redirect_uri: redirectUri });
      // The token came straight from Suunto, so its claims can be read without checking its signature.
      const claims = { body: Buffer.from(tokens.accessToken.split(".")[1] ?? "", "base64url") };
      const { user } = named.safeParse(parseJson(reply.body)).data ?? readReply(named, claims, "Suunto's user name");
      return { providerUserId: user, tokens };
    },

    // How long a refresh token lasts is not documented, and renewing costs none of the quota.
    renewal: { marginMs: 5 * MINUTE_MS, keepAliveMs: 30 * DAY_MS, refresh: oauth.refresh },

    check(session) {
      const to = context.now();
      return list(session, { from: to - MINUTE_MS, to }, null).then(() => "active", standingAfter);
    },

    async revoke(session) {
      const call = onBehalfOf(session, { what: "a disconnection", url: deauthorizeUrl });
      await authServer({ ...call, meter: undefined }).catch(unlessRevokedAlready);
    },
  };
}
