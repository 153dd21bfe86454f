import { z } from "zod";
import { WebhookRefused } from "../errors.ts";
import type { Provider } from "../provider.ts";
import { isSecret } from "../secrets.ts";
import type { ProviderContext, Settings } from "../settings.ts";
import { eventType, id, orNull, readEvent, readLeniently } from "../wire.ts";
import { noticesOf, summarySchema, workoutSchema } from "./notices.ts";

/** It has no field for the token, so the token cannot reach a notice. */
const summaryEvent = z.object({
  user: z.object({ id }),
  workout_summary: summarySchema.extend({ workout: orNull(workoutSchema) }),
  workout: orNull(workoutSchema),
});

export function createReceiver(settings: Settings, { report }: ProviderContext): Provider["receive"] {
  const secret = settings.required("WEBHOOK_SECRET");

  return ({ body }) => {
    // There is no signature: the only proof is in the body, which must be read before it can be trusted.
    const { webhook_token: token, ...raw } = readEvent(body);
    if (typeof token !== "string" || !isSecret(token, secret)) {
      throw new WebhookRefused(401, "The webhook token is missing or wrong.");
    }
    if (raw.event_type !== "workout_summary") return { news: [], ignored: [eventType(raw.event_type)] };

    const event = readLeniently(summaryEvent, raw, "Wahoo's webhook", report);
    const workout = event?.workout_summary.workout ?? event?.workout;
    if (!event || !workout) return { news: [], ignored: ["workout_summary.malformed"] };
    const notices = noticesOf(workout, event.workout_summary);
    return { news: notices.map((notice) => ({ providerUserId: event.user.id, notice })), ignored: [] };
  };
}
