import { z } from "zod";
import type { Json, Notice } from "../../vocabulary/notice.ts";
import { WebhookRefused } from "../errors.ts";
import type { Delivery, Provider } from "../provider.ts";
import { isSecret } from "../secrets.ts";
import type { ProviderContext, Settings } from "../settings.ts";
import { header } from "../transport.ts";
import { eventType, id, link, readEvent, readLeniently } from "../wire.ts";
import { isOwnAddress } from "./api.ts";
import { HEALTH_TYPES, type HealthType } from "./health.ts";
import { activitySchema, fileNotice, isLeg, summaryNotice } from "./notices.ts";

const addressSchema = z.object({ userId: id, callbackURL: link });
const itemSchema = activitySchema.extend(addressSchema.shape);
type Item = z.infer<typeof itemSchema>;

/** Null for an item that lacks what its type needs. */
type Reader = (item: Item) => Notice | null;

const READERS = new Map<string, Reader>([
  ["activityFiles", (item) => (item.callbackURL ? fileNotice(item, item.callbackURL) : null)],
  ["activities", (item) => pushedOrPinged(item, 0)],
  ["manuallyUpdatedActivities", (item) => pushedOrPinged(item, "arrival")],
  ["deregistrations", () => ({ about: "account" })],
  ["userPermissionsChange", () => ({ about: "account" })],
]);

function pushedOrPinged(item: Item, revision: 0 | "arrival"): Notice | null {
  const url = item.callbackURL;
  return summaryNotice(item, revision) ?? (url ? { about: "list", detail: { url, revision } } : null);
}

export function createReceiver(settings: Settings, secret: string, { report }: ProviderContext): Provider["receive"] {
  const isOwn = isOwnAddress(settings);

  /** The item's news, or why it is ignored. */
  function read(raw: unknown, reader: Reader): Delivery["news"][number] | string {
    const item = readLeniently(itemSchema, raw, "Garmin's webhook", report);
    if (!item) return "malformed";
    if (isLeg(item)) return "leg";
    if (item.callbackURL !== null && !isOwn(new URL(item.callbackURL))) return "disallowed-host";
    const notice = reader(item);
    return notice ? { providerUserId: item.userId, notice } : "malformed";
  }

  /** All that is pushed for one user is one notice, so that a month of history is one job. */
  function readHealth(type: string, { schema }: HealthType, raws: unknown[], { news, ignored }: Delivery): void {
    const pushed = new Map<string, Json[]>();
    for (const raw of raws) {
      const { userId, callbackURL: url } = addressSchema.safeParse(raw).data ?? {};
      const item = userId && !url ? readLeniently(schema, raw, "Garmin's webhook", report) : undefined;
      if (userId && item) pushed.get(userId)?.push(item) ?? pushed.set(userId, [item]);
      else if (userId && url && isOwn(new URL(url)))
        news.push({ providerUserId: userId, notice: { about: "night", ask: { type, url } } });
      else ignored.push(`${type}.${url ? "disallowed-host" : "malformed"}`);
    }
    for (const [providerUserId, items] of pushed)
      news.push({ providerUserId, notice: { about: "night", pushed: { type, items } } });
  }

  return (request) => {
    // The portal's data generator leaves the header out, and the client id is public: the path is the real check.
    const clientId = header(request, "garmin-client-id") || settings.clientId;
    if (!isSecret(request.pathSecret, secret) || clientId !== settings.clientId) {
      throw new WebhookRefused(401, "The secret in the path or the client id is wrong.");
    }
    const delivery: Delivery = { news: [], ignored: [] };
    for (const [type, items] of Object.entries(readEvent(request.body))) {
      const health = HEALTH_TYPES.get(type);
      if (health && Array.isArray(items)) {
        readHealth(type, health, items, delivery);
        continue;
      }
      const reader = READERS.get(type);
      if (!reader || !Array.isArray(items)) {
        delivery.ignored.push(reader ? `${type}.malformed` : eventType(type));
        continue;
      }
      for (const raw of items) {
        const outcome = read(raw, reader);
        if (typeof outcome === "string") delivery.ignored.push(`${type}.${outcome}`);
        else delivery.news.push(outcome);
      }
    }
    return delivery;
  };
}
