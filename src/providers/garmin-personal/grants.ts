import { z } from "zod";
import { type Client, onBehalfOf } from "../client.ts";
import { ProviderError } from "../errors.ts";
import { standingAfter } from "../oauth.ts";
import type { Grants, Tokens } from "../provider.ts";
import type { Session } from "../session.ts";
import type { ProviderContext } from "../settings.ts";
import { DAY_MS, HOUR_MS, MINUTE_MS } from "../time.ts";
import { id, instantS, orNull, parseJson, readReply } from "../wire.ts";
import { LABEL } from "./api.ts";

export const POLL_EVERY_MS = 10 * MINUTE_MS;

const MADE_AT = "https://connect.garmin.com/app/settings/personalApiToken";
const EXCHANGE = "/personalapitoken-service/personal-api/personal-api-key/token";
/** Stands for the account where its profile gives no id. */
const OWNER = "owner";

/**
 * The key stays in the settings, and only the day's token is stored. Garmin has no refresh token, so the account's id
 * takes its place: a key of another account must not carry on a connection, where every stored workout would look deleted.
 */
export function createGrants(api: Client, key: { value: string; setting: string }, context: ProviderContext): Grants {
  async function accountOf(session: Omit<Session, "providerUserId">): Promise<string> {
    const call = { what: "the profile", url: "/userprofile-service/userprofile/settings" };
    const reply = await api(onBehalfOf({ ...session, providerUserId: OWNER }, call));
    return readReply(z.object({ id: orNull(id) }), reply, `${LABEL}'s profile`).id ?? OWNER;
  }

  async function exchange(): Promise<Tokens & { refreshToken: string }> {
    const headers = { authorization: `ApiKey ${key.value}` };
    const reply = await api({ what: "a token", url: EXCHANGE, method: "POST", headers, expect: [400, 401, 403, 406] });
    if (reply.status >= 400) {
      const message = `${LABEL} refused ${key.setting}, which may have expired. Make a new key at ${MADE_AT}`;
      throw new ProviderError({ kind: "misconfigured" }, message);
    }
    const accessToken = reply.body.toString().trim();
    if (!/^[\w.=-]+$/.test(accessToken)) {
      throw new ProviderError({ kind: "transient" }, `${LABEL}'s token could not be read.`);
    }
    const claims = parseJson(Buffer.from(accessToken.split(".")[1] ?? "", "base64url"));
    const expiresAt = z.object({ exp: instantS }).safeParse(claims).data?.exp ?? context.now() + DAY_MS;
    return { accessToken, expiresAt, refreshToken: await accountOf({ accessToken }) };
  }

  return {
    key: {
      from: "settings",
      madeAt: MADE_AT,
      async open() {
        const tokens = await exchange();
        return { owner: { providerUserId: tokens.refreshToken, name: null }, coached: [], tokens };
      },
      pollEveryMs: () => POLL_EVERY_MS,
    },
    renewal: {
      marginMs: HOUR_MS,
      keepAliveMs: null,
      async refresh({ refreshToken: account }) {
        const tokens = await exchange();
        if (tokens.refreshToken === account) return tokens;
        const message = `${key.setting} is the key of another account. Disconnect ${LABEL}, and connect it again.`;
        throw new ProviderError({ kind: "misconfigured" }, message);
      },
    },
    check: (session) => accountOf(session).then(() => "active", standingAfter),
    // Only deleting the key at Garmin ends its tokens.
    revoke: async () => {},
  };
}
