import type { Instant } from "../../vocabulary/workout.ts";
import { type Call, createClient, type Diagnosis, onBehalfOf, retryAfter, sameOriginAs } from "../client.ts";
import type { Session } from "../session.ts";
import type { ProviderContext, Settings } from "../settings.ts";
import { DAY_MS, HOUR_MS } from "../time.ts";
import type { HttpReply } from "../transport.ts";

/** Calls a path under one part of the API. */
export type SuuntoApi = (session: Session, path: string, call: Omit<Call, "url">) => Promise<HttpReply>;

const NO_GUIDES: Diagnosis = { kind: "forbidden", advice: "The subscription must include Guides." };

export function createApi(
  settings: Settings,
  context: ProviderContext,
): Record<"workouts" | "guides" | "samples", SuuntoApi> {
  const key = { "ocp-apim-subscription-key": settings.required("SUBSCRIPTION_KEY") };
  function under(part: string, withoutSubscription?: Diagnosis): SuuntoApi {
    const client = createClient(context, {
      label: "Suunto",
      allows: sameOriginAs(settings.apiUrl),
      diagnose(reply) {
        const diagnosis = diagnose(reply, context.now());
        return (diagnosis?.kind === "misconfigured" && withoutSubscription) || diagnosis;
      },
    });
    return (session, path, call) => {
      const url = settings.apiUrl + part + path;
      return client(onBehalfOf(session, { ...call, url, headers: { ...call.headers, ...key } }));
    };
  }
  // A subscription may cover workouts and not guides, which must not count against syncing.
  return { workouts: under("/v3/workouts"), guides: under("/v2/guides", NO_GUIDES), samples: under("/247samples") };
}

/** Suunto's gateway refuses with the same statuses as its API, but for reasons that are no athlete's doing. */
function diagnose(reply: HttpReply, now: Instant): Diagnosis | undefined {
  if (reply.status !== 401 && reply.status !== 403) return undefined;
  const message = reply.body.toString();
  if (/out of call volume quota/i.test(message)) {
    const until = retryAfter(reply, now) ?? now + replenishedInMs(message);
    return { kind: "limited", until, advice: "The call quota is spent." };
  }
  if (/subscription[ -]?key/i.test(message)) {
    return { kind: "misconfigured", advice: "Check LAPWING_SUUNTO_SUBSCRIPTION_KEY." };
  }
  return undefined;
}

/** Reads "days.hours:minutes:seconds". Without it, asking again every hour finds the end of the pause. */
function replenishedInMs(message: string): number {
  const match = /replenished in (?:(\d+)\.)?(\d+):(\d+):(\d+)/i.exec(message);
  if (!match) return HOUR_MS;
  const [days = 0, hours = 0, minutes = 0, seconds = 0] = match.slice(1).map((part) => Number(part ?? 0));
  // The gateway rounds down, so a second is added.
  return Math.min(days * DAY_MS + (hours * 3600 + minutes * 60 + seconds + 1) * 1000, 7 * DAY_MS);
}
