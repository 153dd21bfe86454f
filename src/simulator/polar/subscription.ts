import { type DeliveryRules, hasBasicAuth, type Stage } from "../core/stage.ts";
import { type Call, DAY_MS, empty, json, jsonFields, type Route, type SimReply } from "../core/wire.ts";
import { ALPHANUMERIC } from "../random.ts";
import { polarError, signedEvent, WEBHOOK_PATH } from "./wire.ts";

interface Hook {
  id: string;
  events: unknown[];
  /** Undefined for the webhook that the simulator starts with, which follows `deliverTo`. */
  url?: string;
  active: boolean;
}

export interface SubscriptionControls {
  subscription(): Hook | undefined;
  /** Removes the webhook, as for an app that has never made one. */
  unsubscribe(): void;
  /** Sets the events that the webhook is for. */
  subscribeTo(events: string[]): void;
  /** What seven days of failed deliveries do. */
  switchOffWebhook(): void;
}

/** The app's one webhook. */
export function polarSubscription(stage: Stage): {
  routes: Route[];
  delivery: DeliveryRules;
  controls: SubscriptionControls;
} {
  const newId = (): string => stage.random.text(6, ALPHANUMERIC);
  let hook: Hook | undefined = { id: newId(), events: ["EXERCISE", "SLEEP", "PHYSICAL_INFORMATION"], active: true };
  let failingSince: number | undefined;

  function shown(): Hook | undefined {
    const receiver = stage.receiverUrl();
    return hook && { ...hook, url: hook.url ?? (receiver && receiver + WEBHOOK_PATH) };
  }

  async function answersPing(url: unknown): Promise<boolean> {
    if (typeof url !== "string") return false;
    const { headers, body } = signedEvent(stage, "PING");
    return (await stage.transport({ method: "POST", url, headers, body })).status === 200;
  }

  const pingFailed = (): SimReply => polarError(stage, 400, "WebhookPingFailedException", "The ping did not get 200.");
  const notFound = (): SimReply => polarError(stage, 404, "NotFoundException", "No such webhook.");

  async function create(call: Call): Promise<SimReply> {
    const { events, url } = jsonFields(call.body);
    if (!Array.isArray(events) || events.length === 0 || typeof url !== "string") {
      return polarError(stage, 400, "ValidationException", "events and url are required.");
    }
    if (hook) return polarError(stage, 409, "WebhookExistException", "The client already has a webhook.");
    // The first ping is signed with a secret that the app cannot know yet.
    const earlierSecret = stage.app.webhookSecret;
    stage.app.webhookSecret = stage.random.uuid();
    if (!(await answersPing(url))) {
      stage.app.webhookSecret = earlierSecret;
      return pingFailed();
    }
    hook = { id: newId(), events, url, active: true };
    failingSince = undefined;
    return json(201, { data: { id: hook.id, events, url, signature_secret_key: stage.app.webhookSecret } });
  }

  async function change(call: Call): Promise<SimReply> {
    const current = hook;
    if (current?.id !== call.id) return notFound();
    const { events, url } = jsonFields(call.body);
    if (url !== undefined && !(await answersPing(url))) return pingFailed();
    if (typeof url === "string") current.url = url;
    if (Array.isArray(events)) current.events = events;
    return json(200, { data: shown() });
  }

  async function turn(active: boolean): Promise<SimReply> {
    const current = hook;
    if (!current) return empty(204);
    if (active && !(await answersPing(shown()?.url))) return pingFailed();
    current.active = active;
    failingSince = undefined;
    return empty(200);
  }

  function remove(call: Call): SimReply {
    if (hook?.id !== call.id) return notFound();
    controls.unsubscribe();
    return empty(204);
  }

  const route = (at: string, answer: Route["answer"]): Route => ({
    at,
    kind: "subscription",
    answer: (call) => (hasBasicAuth(stage, call) ? answer(call) : empty(401)),
  });

  const controls: SubscriptionControls = {
    subscription: shown,
    unsubscribe() {
      hook = undefined;
    },
    subscribeTo(events) {
      if (hook) hook.events = events;
    },
    switchOffWebhook() {
      if (hook) hook.active = false;
    },
  };

  return {
    controls,
    routes: [
      route("POST /v3/webhooks", create),
      route("GET /v3/webhooks", () => json(200, { data: hook ? [shown()] : [] })),
      route("POST /v3/webhooks/activate", () => turn(true)),
      route("POST /v3/webhooks/deactivate", () => turn(false)),
      route("PATCH /v3/webhooks/:id", change),
      route("DELETE /v3/webhooks/:id", remove),
    ],
    delivery: {
      destination: () => (hook?.active && hook.events.includes("EXERCISE") ? shown()?.url : undefined),
      accepts: (status) => status === 200,
      deadlineMs: Number.POSITIVE_INFINITY,
      retryDelaysMs: [],
      onOutcome(accepted) {
        failingSince = accepted ? undefined : (failingSince ?? stage.now());
        if (failingSince !== undefined && stage.now() - failingSince >= 7 * DAY_MS) controls.switchOffWebhook();
      },
    },
  };
}
