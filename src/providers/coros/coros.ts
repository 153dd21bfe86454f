import { makerAndModel } from "../attribution.ts";
import { fetchByLinks } from "../linked-files.ts";
import { LATE_UPLOAD_MS } from "../pages.ts";
import { portalSubscription } from "../portal.ts";
import type { ProviderDefinition } from "../settings.ts";
import { HOUR_MS, MINUTE_MS } from "../time.ts";
import { createApi, diagnose } from "./api.ts";
import { createGrants } from "./grants.ts";
import { createNights } from "./nights.ts";
import { createPlans } from "./plans.ts";
import { createReceiver } from "./webhook.ts";
import { listWorkouts, lookUp, REACH_DAYS } from "./workouts.ts";

const CALLS_A_MINUTE = 1000;

export const coros: ProviderDefinition = {
  facts: {
    name: "coros",
    label: "COROS",
    eraseOnDisconnect: false,
    attribution: ({ device }) => ({ text: makerAndModel("COROS", device), link: null, derivedText: null }),
  },
  endpoints: { apiUrl: "https://open.coros.com", tokenUrl: "/oauth2/accesstoken", authorizeUrl: "/oauth2/authorize" },
  create(settings, context) {
    const api = createApi(settings, context);
    return {
      receive: createReceiver(settings, context),
      ...fetchByLinks(settings, context, {
        label: "COROS",
        hosts: ["*.coros.com", "*.cloudfront.net"],
        diagnose: (reply) => diagnose(reply, context.now()),
        lookUp: (session, notice) => lookUp(api, session, notice),
      }),
      grants: createGrants(api, settings, context),
      history: { arrivesBy: "list", reachDays: REACH_DAYS, callsPerWorkout: 0, page: listWorkouts(api, context) },
      reconciliation: {
        // A pass is one call, and all of them together take a fifth of the limit at most.
        everyMs: (connections) => Math.max(6 * HOUR_MS, (connections / (CALLS_A_MINUTE / 5)) * MINUTE_MS),
        page: listWorkouts(api, context, LATE_UPLOAD_MS),
      },
      nights: createNights(api),
      plans: createPlans(settings, context),
      quota: { calls: CALLS_A_MINUTE, perMs: MINUTE_MS },
      subscription: portalSubscription("COROS", ({ webhookUrl, redirectUri }) => [
        "Ask COROS's staff to enter these for your app:",
        `  Callback domain: ${new URL(redirectUri).origin} (the redirect URI is ${redirectUri})`,
        `  Push URL: ${webhookUrl}`,
        `  For recovery, the daily data push URL: ${webhookUrl}`,
        `  Health-check URL: ${webhookUrl}`,
        settings.optional("WEBHOOK_SECRET")
          ? "  Signing token: the value of LAPWING_COROS_WEBHOOK_SECRET, 16 to 32 letters and digits"
          : "  Signing token: none is set. If you give COROS one, set LAPWING_COROS_WEBHOOK_SECRET to it.",
      ]),
    };
  },
};
