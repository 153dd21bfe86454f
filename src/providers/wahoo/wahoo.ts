import { makerAndModel } from "../attribution.ts";
import { fetchByLinks } from "../linked-files.ts";
import { portalSubscription } from "../portal.ts";
import type { ProviderDefinition } from "../settings.ts";
import { createApi, diagnose } from "./api.ts";
import { createGrants, PLAN_SCOPES, SCOPES } from "./grants.ts";
import { createPlans } from "./plans.ts";
import { createReceiver } from "./webhook.ts";
import { createReconciliation, listWorkouts, lookUp } from "./workouts.ts";

export const wahoo: ProviderDefinition = {
  facts: {
    name: "wahoo",
    label: "Wahoo",
    eraseOnDisconnect: false,
    attribution: ({ device }) => ({ text: makerAndModel("Wahoo", device), link: null, derivedText: null }),
  },
  endpoints: { apiUrl: "https://api.wahooligan.com", tokenUrl: "/oauth/token", authorizeUrl: "/oauth/authorize" },
  create(settings, context) {
    const api = createApi(settings, context);
    return {
      receive: createReceiver(settings, context),
      ...fetchByLinks(settings, context, {
        label: "Wahoo",
        hosts: ["cdn.wahooligan.com"],
        diagnose: (reply) => diagnose(reply, context.now()),
        lookUp: (session, notice) => lookUp(api, session, notice),
      }),
      grants: createGrants(api, settings, context),
      history: { arrivesBy: "list", reachDays: null, callsPerWorkout: 0, page: listWorkouts(api) },
      reconciliation: createReconciliation(api),
      plans: createPlans(api, context),
      subscription: portalSubscription("Wahoo", ({ webhookUrl, redirectUri }) => [
        "In your app at https://developers.wahooligan.com, enter:",
        `  Redirect URI: ${redirectUri}`,
        `  Scopes: ${[...SCOPES, ...PLAN_SCOPES].join(" ")}`,
        `  Webhook URL: ${webhookUrl}`,
        "  Webhook token: the value of LAPWING_WAHOO_WEBHOOK_SECRET",
      ]),
    };
  },
};
