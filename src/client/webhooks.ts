import type { WebhookEvent } from "../http/event-schemas.ts";

const TOLERANCE_MS = 5 * 60_000;

/** The request is not one that Lapwing has just sent to this endpoint. Answer 400. */
export class WebhookError extends Error {
  override readonly name = "WebhookError";
}

export interface ReceivedWebhook {
  /** The endpoint's, as `whsec_…`. */
  secret: string;
  headers: Headers | Record<string, string | string[] | undefined>;
  /** As it came: JSON that was parsed and written again has other bytes. */
  body: string | Uint8Array;
  /** In milliseconds. The present by default. */
  now?: number;
}

/** Gives the event, or rejects with a `WebhookError`. It needs only Web Crypto, so it also runs at the edge. */
export async function verifyWebhook({
  secret,
  headers,
  body,
  now = Date.now(),
}: ReceivedWebhook): Promise<WebhookEvent> {
  if (typeof body !== "string" && !ArrayBuffer.isView(body)) {
    throw new TypeError("body must be the request's text or bytes, before any JSON parser has read it.");
  }
  const keyBytes = bytesOf(/^whsec_(.+)/.exec(secret)?.[1] ?? "");
  if (!keyBytes?.length) throw new TypeError("secret must be the endpoint's, which begins with whsec_.");

  const timestamp = header(headers, "webhook-timestamp");
  if (!(Math.abs(now - Number(timestamp) * 1000) <= TOLERANCE_MS)) {
    throw new WebhookError("webhook-timestamp is more than five minutes from now.");
  }
  const text = typeof body === "string" ? body : new TextDecoder().decode(body);
  const signed = new TextEncoder().encode(`${header(headers, "webhook-id")}.${timestamp}.${text}`);
  const key = await crypto.subtle.importKey("raw", keyBytes, { name: "HMAC", hash: "SHA-256" }, false, ["verify"]);
  // There are two while a secret is being rotated.
  for (const [, base64 = ""] of header(headers, "webhook-signature").matchAll(/\bv1,(\S+)/g)) {
    const signature = bytesOf(base64);
    if (signature && (await crypto.subtle.verify("HMAC", key, signature, signed))) return JSON.parse(text);
  }
  throw new WebhookError("No signature matches this secret and this body.");
}

function header(headers: ReceivedWebhook["headers"], name: string): string {
  const all = Symbol.iterator in headers ? [...headers] : Object.entries(headers);
  const value = all.find(([given]) => given.toLowerCase() === name)?.[1];
  if (!value) throw new WebhookError(`The header ${name} is missing.`);
  return [value].flat().join(" ");
}

function bytesOf(base64: string): Uint8Array<ArrayBuffer> | undefined {
  try {
    return Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
  } catch {
    return undefined;
  }
}
