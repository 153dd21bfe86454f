import { z } from "zod";
import { WebhookRefused } from "../errors.ts";
import type { Delivery, Provider, WebhookRequest } from "../provider.ts";
import { isSecret, isSignedWith } from "../secrets.ts";
import type { ProviderContext, Settings } from "../settings.ts";
import type { Report } from "../surprises.ts";
import { header } from "../transport.ts";
import { eventType, id, readEvent, readLeniently } from "../wire.ts";
import { samplesSchema } from "./nights.ts";
import { gearSchema, workoutNotice, workoutSchema } from "./notices.ts";

const createdEvent = z.object({ username: id, workout: workoutSchema, gear: gearSchema });
const sleepEvent = z.object({ username: id, samples: samplesSchema });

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
    if (event.type === "SUUNTO_247_SLEEP_CREATED") return slept(event, report);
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

function slept(raw: unknown, report?: Report): Delivery {
  const event = readLeniently(sleepEvent, raw, "Suunto's webhook", report);
  if (!event) return { news: [], ignored: ["SUUNTO_247_SLEEP_CREATED.malformed"] };
  return { news: [{ providerUserId: event.username, notice: { about: "night", pushed: event.samples } }], ignored: [] };
}

function created(raw: unknown, report?: Report): Delivery {
  const event = readLeniently(createdEvent, raw, "Suunto's webhook", report);
  if (!event) return { news: [], ignored: ["WORKOUT_CREATED.malformed"] };
  const notice = workoutNotice({ ...event.workout, gear: event.gear ?? event.workout.gear });
  return { news: [{ providerUserId: event.username, notice }], ignored: [] };
}
