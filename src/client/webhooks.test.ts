import { Webhook } from "standardwebhooks";
import { expect, it } from "vitest";
import { verifyWebhook, WebhookError } from "./client.ts";

const [secret, other] = ["one", "two"].map((word) => `whsec_${btoa(word.repeat(8))}`);
const body = JSON.stringify({ type: "webhook.test", data: { endpointId: "señal" } });
const now = Date.UTC(2026, 10, 15);
const signed = (key) => new Webhook(key).sign("id", new Date(now), body);
const headers = { "webhook-id": "id", "webhook-timestamp": `${now / 1000}`, "webhook-signature": signed(secret) };

it("verifies what the specification's own library signs, as text or bytes and during a rotation", async () => {
  const { "webhook-signature": _, ...unsigned } = headers;
  for (const given of [
    { body: Buffer.from(body) },
    { headers: new Headers(headers) },
    { headers: { ...unsigned, "Webhook-Signature": `${signed(other)} ${signed(secret)}` } },
  ]) {
    expect(await verifyWebhook({ secret, headers, body, now, ...given })).toEqual(JSON.parse(body));
  }
});

it.each([
  ["another secret", { secret: other }],
  ["a changed body", { body: `${body} ` }],
  ["another id", { headers: { ...headers, "webhook-id": "other" } }],
  ["a signature that is not base64", { headers: { ...headers, "webhook-signature": "v1,%" } }],
  ["a timestamp that is no number", { headers: { ...headers, "webhook-timestamp": "soon" } }],
  ["no headers", { headers: {} }],
  ["an old request", { now: now + 301_000 }],
  ["one from the future", { now: now - 301_000 }],
])("refuses %s", async (_, given) => {
  await expect(verifyWebhook({ secret, headers, body, now, ...given })).rejects.toThrow(WebhookError);
});

it("says so when it is given a parsed body or no secret", async () => {
  await expect(verifyWebhook({ secret, headers, body: JSON.parse(body), now })).rejects.toThrow("JSON parser");
  for (const secret of ["", undefined])
    await expect(verifyWebhook({ secret, headers, body })).rejects.toThrow("whsec_");
});
