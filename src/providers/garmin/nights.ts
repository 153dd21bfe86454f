import { z } from "zod";
import { type Client, onBehalfOf } from "../client.ts";
import { ProviderError, troubleOf } from "../errors.ts";
import type { Nights, NightsPage } from "../nights.ts";
import type { Settings } from "../settings.ts";
import { DAY_MS, MINUTE_MS } from "../time.ts";
import { orNull, readReply } from "../wire.ts";
import { askForPast, earliestStartIn, REACH_DAYS } from "./backfill.ts";
import { permissionsOf } from "./grants.ts";
import { HEALTH_TYPES } from "./health.ts";

const pushedSchema = z.object({ type: z.string(), items: z.array(z.unknown()) });
const pingSchema = z.object({ type: z.string(), url: z.string() });

const TYPES = [...HEALTH_TYPES.keys()];
const MOST_AT_ONCE_MS = 60 * DAY_MS;
const NOTHING: NightsPage = { readings: [], mode: "pushed", next: null };
const NOT_ALLOWED = "Switch on the sharing of health data with this app in Garmin Connect, under Connected Apps.";
const NO_HISTORY = "Garmin shares past nights only with an Enterprise key, and if Historical Data is switched on.";

/** Garmin forbids polling. A catch-up reads the permissions and, for a period that was missed, asks for a backfill. */
export function createNights(api: Client, settings: Settings): Nights {
  const isStarter = settings.optional("TIER")?.toLowerCase() === "starter";
  return {
    read(pushed, zone) {
      const { type, items } = pushedSchema.parse(pushed);
      return HEALTH_TYPES.get(type)?.read(items, zone) ?? [];
    },

    async fetch(session, ask, zone) {
      const { type, url } = pingSchema.parse(ask);
      const health = HEALTH_TYPES.get(type);
      if (!health) return NOTHING;
      const reply = await api(onBehalfOf(session, { what: "health summaries", url }));
      const items = readReply(z.array(orNull(health.schema)), reply, "Garmin's list of health summaries");
      return { readings: health.read(items, zone), mode: "pushed" };
    },

    /** A page is one type, and the cursor counts them. */
    async page(session, { to, missed, ...period }, cursor) {
      if (cursor === null) {
        const permissions = await permissionsOf(api, settings, session);
        if (!permissions.includes("HEALTH_EXPORT")) throw new ProviderError({ kind: "forbidden" }, NOT_ALLOWED);
        if (!missed) return NOTHING;
        if (isStarter || !permissions.includes("HISTORICAL_DATA_EXPORT")) return { ...NOTHING, shortfall: NO_HISTORY };
      }
      const index = Number(cursor);
      const call = { type: TYPES[index] ?? "", what: "past nights", to };
      // A night is found by its start, which is on the day before.
      const from = Math.max(period.from - DAY_MS, to - REACH_DAYS * DAY_MS);
      const reply = await askForPast(api, settings, session, { ...call, from, expect: [400, 409] }).catch(
        unlessRefused,
      );
      if (!reply) return { ...NOTHING, shortfall: NO_HISTORY };
      const floor = reply.status === 400 ? earliestStartIn(reply) : null;
      if (floor !== null && floor + MINUTE_MS < to) {
        await askForPast(api, settings, session, { ...call, from: floor + MINUTE_MS, expect: [409] });
      }
      // An evaluation key may ask for 100 days a minute, of which a month of workouts takes 30.
      const mustRest = index === 1 && (to - from) * TYPES.length > MOST_AT_ONCE_MS;
      return { ...NOTHING, next: index + 1 < TYPES.length ? index + 1 : null, restMs: mustRest ? MINUTE_MS : 0 };
    },

    reachDays: REACH_DAYS,
    everyMs: DAY_MS,
    ifForbidden: NOT_ALLOWED,
    ifMisconfigured:
      "The operator must enable Sleeps, HRV, Dailies and Body Compositions in Garmin's developer portal.",
  };
}

/** The permissions have just been read with the same token, so a refusal is of the key's tier. */
function unlessRefused(error: unknown): undefined {
  if (!["forbidden", "unauthorized"].includes(troubleOf(error) ?? "")) throw error;
}
