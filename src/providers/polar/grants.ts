import { z } from "zod";
import { type Call, onBehalfOf } from "../client.ts";
import { ConsentRefused, ProviderError } from "../errors.ts";
import { createOAuth, standingAfter, unlessRevokedAlready } from "../oauth.ts";
import type { GrantState, Grants } from "../provider.ts";
import type { Session } from "../session.ts";
import type { ProviderContext, Settings } from "../settings.ts";
import { id, readReply } from "../wire.ts";
import { ACCEPT_CONSENTS, type PolarApi, register } from "./api.ts";

export function createGrants(api: PolarApi, settings: Settings, context: ProviderContext): Grants {
  const oauth = createOAuth(settings, context, { label: "Polar", credentialsIn: "header" });

  function user(session: Session, call: Omit<Call, "url">): Call {
    return onBehalfOf(session, { ...call, url: `${api.base}/users/${encodeURIComponent(session.providerUserId)}` });
  }

  function check(session: Session): Promise<GrantState> {
    // Polar answers 204, not 404, for an athlete who is not registered.
    return api
      .call(user(session, { what: "the athlete's registration" }))
      .then(({ status }) => (status === 204 ? "revoked" : "active"), standingAfter);
  }

  return {
    consentUrl: (consent) => oauth.consentUrl(consent, { scope: "accesslink.read_all" }),

    async connect({ redirectUri }, query) {
      const { tokens, reply } = await oauth.redeem(query, { redirect_uri: redirectUri });
      const providerUserId = readReply(z.object({ x_user_id: id }), reply, "Polar's token").x_user_id;
      const session = { providerUserId, accessToken: tokens.accessToken };
      const status = await register(api, session);
      const standing = status === 409 ? await check(session) : undefined;
      if (status === 403 || standing === "permission-missing") {
        throw new ConsentRefused("permission-missing", `${ACCEPT_CONSENTS} Then try again.`);
      }
      if (status === 204 || standing === "revoked") {
        throw new ProviderError({ kind: "transient" }, "Polar did not register the athlete. Try again.");
      }
      // Polar states an expiry, but its tokens work until they are revoked.
      return { providerUserId, tokens: { ...tokens, expiresAt: null } };
    },

    renewal: null,
    check,

    async revoke(session) {
      await api
        .call(user(session, { what: "a disconnection", method: "DELETE", expect: [404] }))
        .catch(unlessRevokedAlready);
    },
  };
}
