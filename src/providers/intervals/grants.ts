import { z } from "zod";
import { ConsentRefused } from "../errors.ts";
import { createOAuth, standingAfter, unlessRevokedAlready } from "../oauth.ts";
import type { ConsentGrants, Grants, KeyAccount, KeyGrants } from "../provider.ts";
import type { ProviderContext, Settings } from "../settings.ts";
import { DAY_MS, MINUTE_MS } from "../time.ts";
import { id, orNull, readReply, text } from "../wire.ts";
import { confirmAccess } from "./activities.ts";
import { type IntervalsApi, isKey, KEY_PREFIX, LABEL } from "./api.ts";

export const SCOPE = "ACTIVITY:READ";

/** Of a key's 5,000. The rest is for files, history and the daily rescan. */
const POLLS_A_DAY = 3200;

/** The reply also holds the athlete's own key, which this schema leaves behind. */
const athleteSchema = z.object({ id, name: text, icu_permission: text });

export function createGrants(api: IntervalsApi): Grants {
  return {
    renewal: null,
    check: (session) => confirmAccess(api, session).then(() => "active", standingAfter),
    async revoke(session) {
      if (isKey(session)) return;
      await api(session, "/disconnect-app", { what: "a disconnection", method: "DELETE" }).catch(unlessRevokedAlready);
    },
  };
}

export function keyGrants(api: IntervalsApi): KeyGrants {
  const accountOf = ({ id, name }: z.infer<typeof athleteSchema>): KeyAccount => ({ providerUserId: id, name });
  return {
    from: "person",
    madeAt: "https://intervals.icu/settings",
    async open(apiKey) {
      const tokens = { accessToken: KEY_PREFIX + apiKey, refreshToken: null, expiresAt: null };
      const own = await api(tokens, "/athlete/0", { what: "the key's owner" });
      const owner = readReply(athleteSchema, own, `${LABEL}'s athlete`);
      const listed = await api(tokens, "/athletes", { what: "the athletes coached", expect: [403, 404] });
      const athletes =
        listed.status === 200 ? readReply(z.array(orNull(athleteSchema)), listed, `${LABEL}'s list of athletes`) : [];
      // Those who are merely followed can be read too, but have not made this person their coach.
      const coached = athletes.flatMap((one) => (one?.icu_permission === "WRITE" && one.id !== owner.id ? one : []));
      return { owner: accountOf(owner), coached: coached.map(accountOf), tokens };
    },
    pollEveryMs: (connections) => Math.max(10 * MINUTE_MS, (connections / POLLS_A_DAY) * DAY_MS),
  };
}

export function consentGrants(app: Settings, context: ProviderContext): ConsentGrants {
  const oauth = createOAuth(app, context, { label: LABEL, credentialsIn: "body" });
  return {
    consentUrl(consent) {
      const scopes = [SCOPE, consent.readsNights && "WELLNESS:READ", consent.sendsPlans && "CALENDAR:WRITE"];
      return oauth.consentUrl(consent, { scope: scopes.filter(Boolean).join(",") });
    },
    async connect(_consent, query) {
      const { tokens, reply } = await oauth.redeem(query, {});
      const schema = z.object({ scope: z.string().catch(SCOPE), athlete: z.object({ id }) });
      const { scope, athlete } = readReply(schema, reply, `${LABEL}'s token`);
      if (!scope.includes("ACTIVITY:")) {
        throw new ConsentRefused("permission-missing", `${LABEL} did not share activities. Try again, and allow them.`);
      }
      return { providerUserId: athlete.id, tokens };
    },
  };
}
