import { z } from "zod";
import type { Call } from "../client.ts";
import { ProviderError } from "../errors.ts";
import { basicCredentials } from "../oauth.ts";
import type { Subscription } from "../provider.ts";
import type { Settings } from "../settings.ts";
import type { HttpReply } from "../transport.ts";
import { id, readReply } from "../wire.ts";
import type { PolarApi } from "./api.ts";

const webhookSchema = z.object({ id, url: z.string(), events: z.array(z.string()), active: z.boolean().catch(true) });
const shownReply = z.object({ data: z.array(webhookSchema).nullish() });
const createdReply = z.object({ data: z.object({ signature_secret_key: z.string() }) });

const EVENTS = ["EXERCISE", "SLEEP", "PHYSICAL_INFORMATION"];
const RUN_SETUP = "Run `lapwing providers setup polar`.";

function hasEveryEvent({ events }: { events: string[] }): boolean {
  return EVENTS.every((event) => events.includes(event));
}

export function createSubscription(
  api: PolarApi,
  settings: Settings,
  { hasSecret }: { hasSecret: boolean },
): Subscription {
  async function call(path: string, request: Omit<Call, "url">): Promise<HttpReply> {
    const url = `${api.base}/webhooks${path}`;
    const reply = await api.call({ ...request, url, headers: basicCredentials(settings), expect: [400, 401, 403] });
    if (reply.status < 400) return reply;
    const advice =
      reply.status === 400
        ? "It pings the address first: check that Lapwing is running and reachable at LAPWING_PUBLIC_URL."
        : "Check LAPWING_POLAR_CLIENT_ID and LAPWING_POLAR_CLIENT_SECRET.";
    const message = `Polar answered ${reply.status} when asked for ${request.what}. ${advice}`;
    throw new ProviderError({ kind: "misconfigured" }, message);
  }

  async function show(): Promise<z.infer<typeof webhookSchema> | undefined> {
    const reply = await call("", { what: "its webhook" });
    return reply.status === 204 ? undefined : readReply(shownReply, reply, "Polar's webhook").data?.[0];
  }

  async function create(url: string, events: string[]): Promise<string[]> {
    const reply = await call("", { what: "a new webhook", json: { url, events } });
    const secret = readReply(createdReply, reply, "Polar's new webhook").data.signature_secret_key;
    return [
      `Polar now sends webhooks to ${url}. It shows their secret only this once. Set it and restart Lapwing:`,
      `LAPWING_POLAR_WEBHOOK_SECRET=${secret}`,
    ];
  }

  async function pointAt(url: string): Promise<string[]> {
    const webhook = await show();
    const events = [...new Set([...(webhook?.events ?? []), ...EVENTS])];
    if (!webhook) return create(url, events);

    const path = `/${encodeURIComponent(webhook.id)}`;
    if (webhook.url !== url || !hasEveryEvent(webhook)) {
      // This also proves the new address before a webhook that works is deleted below.
      await call(path, { what: "a change of webhook", method: "PATCH", json: { url, events } });
    }
    if (!hasSecret) {
      await call(path, { what: "the removal of its webhook", method: "DELETE" });
      return ["The webhook was replaced, which is the only way to get its secret.", ...(await create(url, events))];
    }
    if (!webhook.active) await call("/activate", { what: "its webhook to be switched on", method: "POST" });
    return [`Polar sends webhooks to ${url}.`];
  }

  return {
    setUp: async ({ webhookUrl, redirectUri }) => [
      `At https://admin.polaraccesslink.com, set the client's redirect URL to ${redirectUri}`,
      ...(await pointAt(webhookUrl)),
    ],

    async check({ webhookUrl }) {
      const webhook = await show();
      if (!webhook?.events.includes("EXERCISE")) {
        return { state: "missing", message: `Polar has no webhook for exercises. ${RUN_SETUP}` };
      }
      if (webhook.url !== webhookUrl) {
        return { state: "elsewhere", message: `Polar sends webhooks to another address. ${RUN_SETUP}` };
      }
      if (!hasSecret) {
        const message = `LAPWING_POLAR_WEBHOOK_SECRET is missing, so Polar's webhooks are refused. Set it, or get a new one: ${RUN_SETUP}`;
        return { state: "missing", message };
      }
      if (!webhook.active) return { state: "inactive", message: `Polar has switched its webhook off. ${RUN_SETUP}` };
      return hasEveryEvent(webhook)
        ? { state: "active", message: "Polar sends webhooks here." }
        : {
            state: "active",
            incomplete: true,
            message: "Polar sends webhooks here. Lapwing will add those for sleep and weight.",
          };
    },
  };
}
