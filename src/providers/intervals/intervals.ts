import { makerAndModel } from "../attribution.ts";
import { portalSubscription } from "../portal.ts";
import { type KeyedDefinition, readApp } from "../settings.ts";
import { createFetch, createReconciliation, listActivities } from "./activities.ts";
import { createApi, LABEL } from "./api.ts";
import { consentGrants, createGrants, keyGrants, SCOPE } from "./grants.ts";
import { createNights } from "./nights.ts";
import { isGarmin } from "./notices.ts";
import { createPlans } from "./plans.ts";
import { createReceiver } from "./webhook.ts";

const ENDPOINTS = {
  apiUrl: "https://intervals.icu/api/v1",
  tokenUrl: "https://intervals.icu/api/oauth/token",
  authorizeUrl: "https://intervals.icu/oauth/authorize",
};

export const intervals: KeyedDefinition = {
  facts: {
    name: "intervals",
    label: LABEL,
    eraseOnDisconnect: false,
    // Its terms pass on Garmin's rule that its devices are credited.
    attribution: ({ itemId, device }) => ({
      text: isGarmin(device) ? `${LABEL}, ${makerAndModel("Garmin", device)}` : LABEL,
      link: { text: `View on ${LABEL}`, url: `https://intervals.icu/activities/${encodeURIComponent(itemId)}` },
      derivedText: isGarmin(device) ? "Insights derived in part from Garmin device-sourced data." : null,
    }),
  },
  createKeyed(settings, context) {
    const app = readApp(settings, `${LABEL}'s consent and webhooks`, ENDPOINTS);
    const keys = settings.optional("KEYS")?.toLowerCase() ?? "true";
    if (keys !== "true" && keys !== "false") settings.report("KEYS", "must be true or false");
    if (!app && keys === "false") return null;

    const api = createApi(app?.apiUrl ?? settings.address("API_URL", ENDPOINTS.apiUrl), context);
    return {
      fetch: createFetch(api),
      grants: {
        ...createGrants(api),
        ...(keys === "true" && { key: keyGrants(api) }),
        ...(app && consentGrants(app, context)),
      },
      history: { arrivesBy: "list", reachDays: null, page: listActivities(api) },
      reconciliation: createReconciliation(api),
      nights: createNights(api, context),
      plans: createPlans(api),
      ...(app && {
        receive: createReceiver(app, context),
        subscription: portalSubscription(LABEL, ({ webhookUrl, redirectUri }) => [
          "In your app at https://intervals.icu/settings, under Manage App, enter:",
          `  Redirect URI: ${redirectUri}`,
          `  Webhook URL: ${webhookUrl}`,
          `  Webhook secret: the value of ${app.nameOf("WEBHOOK_SECRET")}`,
          `Turn on the ACTIVITY webhooks, WELLNESS_UPDATED and APP_SCOPE_CHANGED. Lapwing asks for the scope ${SCOPE}, and for WELLNESS:READ if the athlete has recovery on.`,
        ]),
      }),
    };
  },
};
