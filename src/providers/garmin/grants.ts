import { setTimeout as pause } from "node:timers/promises";
import { z } from "zod";
import { type Client, onBehalfOf } from "../client.ts";
import { ConsentRefused, troubleOf } from "../errors.ts";
import { createOAuth, standingAfter, unlessRevokedAlready } from "../oauth.ts";
import type { GrantState, Grants } from "../provider.ts";
import { sha256 } from "../secrets.ts";
import type { Session } from "../session.ts";
import type { ProviderContext, Settings } from "../settings.ts";
import { DAY_MS, MINUTE_MS } from "../time.ts";
import { id, readReply } from "../wire.ts";

const names = z.union([
  z.array(z.string()),
  z.record(z.string(), z.boolean()).transform((granted) => Object.keys(granted).filter((name) => granted[name])),
]);
const permissionsReply = z.union([z.object({ permissions: names }).transform((reply) => reply.permissions), names]);

/** Permissions can lag a moment behind the consent that gave them. */
const PERMISSIONS_LAG_MS = 500;

export async function permissionsOf(api: Client, { apiUrl }: Settings, session: Session): Promise<string[]> {
  const reply = await api(
    onBehalfOf(session, { what: "the athlete's permissions", url: `${apiUrl}/user/permissions` }),
  );
  return readReply(permissionsReply, reply, "Garmin's list of permissions");
}

export function createGrants(api: Client, settings: Settings, context: ProviderContext): Grants {
  const oauth = createOAuth(settings, context, { label: "Garmin", credentialsIn: "body" });
  const user = `${settings.apiUrl}/user`;

  function check(session: Session): Promise<GrantState> {
    return permissionsOf(api, settings, session).then(
      (permissions) => (permissions.includes("ACTIVITY_EXPORT") ? "active" : "permission-missing"),
      standingAfter,
    );
  }

  /** Only a clear answer, given twice, turns the athlete away: the code is spent, and a later check will tell. */
  async function withholdsActivities(session: Session): Promise<boolean> {
    const isMissing = (): Promise<boolean> =>
      check(session).then(
        (standing) => standing === "permission-missing",
        (error) => (troubleOf(error) ? false : Promise.reject(error)),
      );
    return (await isMissing()) && pause(PERMISSIONS_LAG_MS).then(isMissing);
  }

  return {
    consentUrl: (consent) =>
      oauth.consentUrl(consent, {
        code_challenge: sha256(consent.codeVerifier).toString("base64url"),
        code_challenge_method: "S256",
      }),

    async connect({ redirectUri, codeVerifier }, query) {
      const { tokens } = await oauth.redeem(query, { redirect_uri: redirectUri, code_verifier: codeVerifier });
      const { accessToken } = tokens;
      const headers = { authorization: `Bearer ${accessToken}` };
      const reply = await api({ what: "the athlete's id", url: `${user}/id`, headers });
      const providerUserId = readReply(z.object({ userId: id }), reply, "Garmin's user id").userId;
      if (await withholdsActivities({ providerUserId, accessToken })) {
        throw new ConsentRefused("permission-missing", "Try again, and leave Activities switched on at Garmin.");
      }
      return { providerUserId, tokens };
    },

    // A refresh token lasts about 90 days.
    renewal: { marginMs: 10 * MINUTE_MS, keepAliveMs: 30 * DAY_MS, refresh: oauth.refresh },
    check,

    async revoke(session) {
      const call = onBehalfOf(session, { what: "a disconnection", method: "DELETE", url: `${user}/registration` });
      await api(call).catch(unlessRevokedAlready);
    },
  };
}
