import { z } from "zod";
import { WebhookRefused } from "../errors.ts";
import type { Delivery, Provider, WebhookRequest } from "../provider.ts";
import { isSecret } from "../secrets.ts";
import type { ProviderContext, Settings } from "../settings.ts";
import { eventType, id, orNull, readEvent, readLeniently } from "../wire.ts";
import { currentState } from "./activities.ts";

const eventSchema = z.object({
  object_id: id,
  owner_id: id,
  updates: orNull(z.object({ authorized: z.unknown().optional() })),
});

export function createReceiver(settings: Settings, secret: string, { report }: ProviderContext): Provider["receive"] {
  const subscriptionId = settings.optional("SUBSCRIPTION_ID");

  return (request) => {
    if (!isSecret(request.pathSecret, secret)) throw new WebhookRefused(401, "The secret in the path is wrong.");
    if (request.method === "GET") return answerChallenge(request, secret);

    const raw = readEvent(request.body);
    if (subscriptionId && id.safeParse(raw.subscription_id).data !== subscriptionId) {
      throw new WebhookRefused(401, "The event belongs to another subscription.");
    }
    const type = eventType(raw.object_type);
    if (type !== "activity" && type !== "athlete") return { news: [], ignored: [type] };
    const event = readLeniently(eventSchema, raw, "Strava's webhook", report);
    if (!event) return { news: [], ignored: [`${type}.malformed`] };

    if (type === "athlete" && String(event.updates?.authorized) !== "false") return { news: [], ignored: [type] };
    const notice = type === "activity" ? currentState(event.object_id) : ({ about: "account" } as const);
    return { news: [{ providerUserId: event.owner_id, notice }], ignored: [] };
  };
}

function answerChallenge({ query }: WebhookRequest, secret: string): Delivery {
  if (!isSecret(query["hub.verify_token"], secret)) throw new WebhookRefused(401, "The verify token is wrong.");
  const challenge = query["hub.challenge"];
  if (query["hub.mode"] !== "subscribe" || !challenge) {
    throw new WebhookRefused(400, "A challenge needs hub.mode=subscribe and hub.challenge.");
  }
  return { news: [], ignored: [], reply: { "hub.challenge": challenge } };
}
