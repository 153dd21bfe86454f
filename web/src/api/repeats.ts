import { type Client, newIdempotencyKey } from "../../../src/client/client.ts";

const DOUBLE_CLICK_MS = 600;
const RETRY_MS = 10 * 60_000;

/** By what was sent. `until` is how long sending the same again counts as a repeat. */
const keys = new Map<string, { key: string; until: number; answered: boolean }>();

function fileFacts(_name: string, value: unknown): unknown {
  if (value instanceof FormData) return [...value];
  return value instanceof File ? [value.name, value.size, value.lastModified] : value;
}

/** A second click, or another try after a failure, goes with the first one's `Idempotency-Key`. */
export function repeatable(client: Client): Client {
  // `Client` has already checked each operation's options.
  const send = client.call as (operation: string, options: object) => Promise<unknown>;

  async function call(operation: string, options: object = {}): Promise<unknown> {
    if (operation.startsWith("GET")) return send(operation, options);
    const sent = JSON.stringify([operation, options], fileFacts);
    const sentAt = Date.now();
    const earlier = keys.get(sent);
    const key = earlier && earlier.until > sentAt ? earlier.key : newIdempotencyKey();
    keys.set(sent, { key, until: Number.POSITIVE_INFINITY, answered: false });
    try {
      const reply = await send(operation, { ...options, idempotencyKey: key });
      // After another change, and above all a deletion, the same again is meant.
      for (const [other, { answered }] of keys) if (answered || operation.startsWith("DELETE")) keys.delete(other);
      keys.set(sent, { key, until: sentAt + DOUBLE_CLICK_MS, answered: true });
      return reply;
    } catch (error) {
      keys.set(sent, { key, until: Date.now() + RETRY_MS, answered: false });
      throw error;
    }
  }
  return { ...client, call } as Client;
}
