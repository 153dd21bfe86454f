import { HOUR } from "../../platform/clock.ts";
import type { NotifyDeps } from "../deps.ts";
import { pushKeys } from "./keys.ts";

/** Apple asks for no more than one new token an hour. A token is good for twelve. */
const REUSED_FOR_MS = 2 * HOUR;

/** By installation, and then by push service. */
const signed = new WeakMap<object, Map<string, { authorization: string; signedAt: number }>>();

/** Gives the `Authorization` header for an endpoint. */
export async function vapidSigner(deps: NotifyDeps): Promise<(endpoint: string) => string> {
  const { getVapidHeaders } = await import("web-push");
  const { publicKey, privateKey } = await pushKeys(deps);
  const { pushContact, publicUrl } = deps.settings;
  const subject = pushContact ?? publicUrl.replace(/^http:/, "https:");

  const tokens = signed.get(deps.db) ?? new Map<string, { authorization: string; signedAt: number }>();
  signed.set(deps.db, tokens);
  const now = deps.clock.now();
  for (const [service, { signedAt }] of tokens) if (Math.abs(now - signedAt) >= REUSED_FOR_MS) tokens.delete(service);

  return (endpoint) => {
    const { origin } = new URL(endpoint);
    const token = tokens.get(origin) ?? {
      authorization: getVapidHeaders(origin, subject, publicKey, privateKey, "aes128gcm").Authorization,
      signedAt: now,
    };
    tokens.set(origin, token);
    return token.authorization;
  };
}
