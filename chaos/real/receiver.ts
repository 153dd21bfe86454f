import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { Webhook } from "standardwebhooks";
import type { Random } from "../../src/simulator/random.ts";
import type { Event } from "../model/facts.ts";
import type { Api } from "../observer.ts";

export interface Receiver {
  /** What it answered with a 2xx, having checked the signature. */
  received: Event[];
  /** It refuses no more. What it has refused is sent now, instead of in minutes. */
  recover(): Promise<void>;
  close(): void;
}

/** A receiver of outgoing webhooks on loopback, which refuses one in twenty. */
export async function startReceiver(api: Api, random: Random): Promise<Receiver> {
  const received: Event[] = [];
  let isFlaky = true;
  const server = createServer(async (request, response) => {
    try {
      const body = await text(request);
      if (isFlaky && random.below(20) === 0) throw new Error("A simulated failure.");
      new Webhook(endpoint.secret).verify(body, request.headers as Record<string, string>);
      const { type, data } = JSON.parse(body);
      received.push({ ...data, type, position: data.sequence });
      response.writeHead(204).end();
    } catch {
      response.writeHead(500).end();
    }
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const endpoint = await api("POST", "/v1/webhook-endpoints", {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    types: ["activity.created", "activity.updated", "activity.deleted"],
  });
  return {
    received,
    async recover() {
      isFlaky = false;
      await api("POST", `/v1/webhook-endpoints/${endpoint.id}/resend-failed`);
    },
    close: () => server.close().closeAllConnections(),
  };
}
