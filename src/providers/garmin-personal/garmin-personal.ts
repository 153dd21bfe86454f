import { garmin } from "../garmin/garmin.ts";
import type { KeyedDefinition } from "../settings.ts";
import { MINUTE_MS } from "../time.ts";
import { createFetch, createReconciliation, listActivities } from "./activities.ts";
import { createApi, LABEL } from "./api.ts";
import { createGrants } from "./grants.ts";
import { createNights } from "./nights.ts";

/** Garmin's Personal API. Its terms let only the key's holder use it, so the key comes from the settings alone. */
export const garminPersonal: KeyedDefinition = {
  facts: { ...garmin.facts, name: "garmin-personal", label: LABEL },
  createKeyed(settings, context) {
    const value = settings.optional("KEY");
    if (!value) return null;
    if (!/^[!-~]+$/.test(value)) settings.report("KEY", "must be the key alone, with no spaces. Copy it again");
    const api = createApi(settings.address("API_URL", "https://personal.connectapi.garmin.com"), context);
    return {
      fetch: createFetch(api),
      grants: createGrants(api, { value, setting: settings.nameOf("KEY") }, context),
      history: { arrivesBy: "list", reachDays: null, page: listActivities(api) },
      reconciliation: createReconciliation(api),
      nights: createNights(api),
      // Unpublished, and measured by a user. History's share of it is a call a second.
      quota: { calls: 100, perMs: MINUTE_MS },
    };
  },
};
