import { z } from "zod";
import { WebhookRefused } from "../errors.ts";
import type { Delivery, WebhookRequest } from "../provider.ts";
import { calendarDate } from "../readings.ts";
import { isSignedWith } from "../secrets.ts";
import type { Report } from "../surprises.ts";
import { header } from "../transport.ts";
import { eventType, id, parseJson, readEvent, readLeniently } from "../wire.ts";
import { exerciseNotice } from "./exercises.ts";

const pingSchema = z.object({ event: z.literal("PING") });
const exerciseEvent = z.object({ user_id: id, entity_id: id });
/** Neither has an `entity_id`. The address in them is not used, since the date says as much. */
const NIGHT_EVENTS = new Map<unknown, z.ZodType<{ user_id: string; date?: string }>>([
  ["SLEEP", z.object({ user_id: id, date: calendarDate })],
  ["PHYSICAL_INFORMATION", z.object({ user_id: id })],
]);

/** Anyone can send a ping, so no more than this is parsed unverified. */
const MAX_PING_BYTES = 1024;

export function receive(secret: string | undefined, request: WebhookRequest, report?: Report): Delivery {
  const { body } = request;
  if (!secret || !isSignedWith(secret, body, header(request, "polar-webhook-signature"))) {
    // The first ping comes before Polar has told us the secret, and creating the webhook fails unless it gets 200.
    if (body.length <= MAX_PING_BYTES && pingSchema.safeParse(parseJson(body)).success) {
      return { news: [], ignored: ["PING"] };
    }
    throw new WebhookRefused(401, "The signature is missing or wrong.");
  }
  // The event's type is in a header too, but the signature covers only the body.
  const event = readEvent(body);
  const nightEvent = NIGHT_EVENTS.get(event.event);
  if (nightEvent) {
    const night = readLeniently(nightEvent, event, "Polar's webhook", report);
    if (!night) return { news: [], ignored: [`${event.event}.malformed`] };
    const notice = { about: "night", ask: { date: night.date ?? null } } as const;
    return { news: [{ providerUserId: night.user_id, notice }], ignored: [] };
  }
  if (event.event !== "EXERCISE") return { news: [], ignored: [eventType(event.event)] };
  const exercise = readLeniently(exerciseEvent, event, "Polar's webhook", report);
  if (!exercise) return { news: [], ignored: ["EXERCISE.malformed"] };
  return {
    news: [{ providerUserId: exercise.user_id, notice: exerciseNotice(exercise.entity_id, null) }],
    ignored: [],
  };
}
