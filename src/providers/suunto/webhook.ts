import { z } from "zod";
import { WebhookRefused } from "../errors.ts";
import type { Delivery, Provider, WebhookRequest } from "../provider.ts";
import { isSecret, isSignedWith } from "../secrets.ts";
import type { ProviderContext, Settings } from "../settings.ts";
import type { Report } from "../surprises.ts";
import { header } from "../transport.ts";
import { eventType, id, readEvent, readLeniently } from "../wire.ts";
import { gearSchema, workoutNotice, workoutSchema } from "./notices.ts";

const createdEvent = z.object({ username: id, workout: workoutSchema, gear: gearSchema });

export function createReceiver(settings: Settings, { report }: ProviderContext): Provider["receive"] {
  const secret = settings.required("WEBHOOK_SECRET");
  const formAuthorization = settings.optional("FORM_AUTHORIZATION");

  return (request) => {
    // The older form format is unsigned. Unless it has a secret of its own, it is held to the signature and fails.
    if (formAuthorization && /^application\/x-www-form-urlencoded/i.test(header(request, "content-type"))) {
      return receiveForm(formAuthorization, request);
    }
    if (!isSignedWith(secret, request.body, header(request, "x-hmac-sha256-signature"))) {
      throw new WebhookRefused(401, "The signature is missing or wrong.");
    }
    const event = readEvent(request.body);
    return event.type === "WORKOUT_CREATED" ? created(event, report) : { news: [], ignored: [eventType(event.type)] };
  };
}

function receiveForm(authorization: string, request: WebhookRequest): Delivery {
  if (!isSecret(header(request, "authorization"), authorization)) {
    throw new WebhookRefused(401, "The Authorization header is missing or wrong.");
  }
  const fields = { ...request.query, ...Object.fromEntries(new URLSearchParams(request.body.toString())) };
  return created({ username: fields.username, workout: { workoutKey: fields.workoutid } });
}

function created(raw: unknown, report?: Report): Delivery {
  const event = readLeniently(createdEvent, raw, "Suunto's webhook", report);
  if (!event) return { news: [], ignored: ["WORKOUT_CREATED.malformed"] };
  const notice = workoutNotice({ ...event.workout, gear: event.gear ?? event.workout.gear });
  return { news: [{ providerUserId: event.username, notice }], ignored: [] };
}
