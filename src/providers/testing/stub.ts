import { createHmac } from "node:crypto";
import { once } from "node:events";
import { createServer, type IncomingHttpHeaders, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { onTestFinished } from "vitest";
import type { WorkoutNotice } from "../../vocabulary/notice.ts";
import { configureProviders } from "../list.ts";
import type { Provider, WebhookRequest } from "../provider.ts";
import type { Environment } from "../settings.ts";

export const NOW = Date.UTC(2027, 2, 10, 12, 7);
export const SECRET = "hook-secret";
export const SESSION = { providerUserId: "77", accessToken: "athlete-token" };
export const CONSENT = { redirectUri: "https://lapwing.test/back", state: "abc123", codeVerifier: "v".repeat(43) };
export const FIRST = { last: false };
export const LAST = { last: true };

/** A status, a body (an object is sent as JSON) and headers; or a function that misbehaves on the socket. */
type Answer = [status: number, body?: unknown, headers?: Record<string, string>] | ((reply: ServerResponse) => void);

export interface Stub {
  url: string;
  requests: { method?: string; url: string; headers: IncomingHttpHeaders; body: string }[];
  /** Queues answers for the next requests, whatever they ask. */
  answer(...answers: Answer[]): void;
}

/** A loopback server for replies that the simulator never gives, such as the other reading of a vague document. */
export async function startStub(): Promise<Stub> {
  const requests: Stub["requests"] = [];
  const queue: Answer[] = [];
  const server = createServer(async (request, reply) => {
    const { method, url = "", headers: sent } = request;
    requests.push({ method, url, headers: sent, body: await text(request) });
    const answer = queue.shift() ?? [418];
    if (typeof answer === "function") return answer(reply);
    const [status, body = "", headers] = answer;
    reply.writeHead(status, headers).end(toBytes(body));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => {
    server.close().closeAllConnections();
  });
  const { port } = server.address() as AddressInfo;
  return { url: `http://127.0.0.1:${port}`, requests, answer: (...answers) => queue.push(...answers) };
}

/** A provider whose every address is a new stub's. `settings` leave out `LAPWING_NAME_`. */
export async function stubbed(name: string, settings: Environment = {}): Promise<{ provider: Provider; stub: Stub }> {
  const stub = await startStub();
  const values = {
    CLIENT_ID: "client-id",
    CLIENT_SECRET: "client-secret",
    WEBHOOK_SECRET: SECRET,
    SUBSCRIPTION_KEY: "gateway-key",
    APPROVED: "true",
    TIER: "enterprise",
    API_URL: `${stub.url}/api`,
    TOKEN_URL: `${stub.url}/oauth/token`,
    AUTHORIZE_URL: `${stub.url}/oauth/authorize`,
    ...settings,
  };
  const env = Object.entries(values).map(([key, value]) => [
    `LAPWING_${name.toUpperCase().replaceAll("-", "_")}_${key}`,
    value,
  ]);
  const { providers, problems } = configureProviders(Object.fromEntries(env), { now: () => NOW });
  const provider = providers.find((one) => one.name === name);
  if (!provider) throw new Error(problems.join("\n"));
  return { provider, stub };
}

export function webhook(body: unknown, rest: Partial<WebhookRequest> = {}): WebhookRequest {
  return { method: "POST", pathSecret: SECRET, query: {}, headers: {}, body: toBytes(body), ...rest };
}

export function signed(header: string, body: unknown, secret = SECRET): WebhookRequest {
  return webhook(body, { headers: { [header]: createHmac("sha256", secret).update(toBytes(body)).digest("hex") } });
}

export function fileOf(itemId: string, rest: Partial<WorkoutNotice> = {}): WorkoutNotice {
  return { about: "workout", itemId, part: "file", revision: 0, summary: null, ...rest };
}

/** The status with which a webhook is answered. */
export function statusOf(provider: Provider, request: WebhookRequest): unknown {
  try {
    provider.receive?.(request);
    return 200;
  } catch (error) {
    return (error as { status?: number }).status ?? error;
  }
}

/** The trouble that a call ends in. A call that succeeds, or fails in another way, fails the test. */
export function troubleIn(call: Promise<unknown> | undefined): Promise<unknown> {
  return Promise.resolve(call).then(
    () => Promise.reject(new Error("The call did not fail.")),
    (error) => error.trouble ?? Promise.reject(error),
  );
}

function toBytes(body: unknown): Buffer {
  return Buffer.isBuffer(body) ? body : Buffer.from(typeof body === "string" ? body : JSON.stringify(body));
}
