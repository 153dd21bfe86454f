import type { z } from "zod";
import type { Notice } from "../../vocabulary/notice.ts";
import { WebhookRefused } from "../errors.ts";
import type { Delivery, Provider } from "../provider.ts";
import { isSecret } from "../secrets.ts";
import type { ProviderContext, Settings } from "../settings.ts";
import { header } from "../transport.ts";
import { eventType, id, link, readEvent, readLeniently } from "../wire.ts";
import { isOwnAddress } from "./api.ts";
import { activitySchema, fileNotice, isLeg, summaryNotice } from "./notices.ts";

const itemSchema = activitySchema.extend({ userId: id, callbackURL: link });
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
    if (item.callbackURL !== null) {
      const url = URL.parse(item.callbackURL);
      if (!url || !isOwn(url)) return "disallowed-host";
    }
    const notice = reader(item);
    return notice ? { providerUserId: item.userId, notice } : "malformed";
  }

  return (request) => {
    // The portal's data generator leaves the header out, and the client id is public: the path is the real check.
    const clientId = header(request, "garmin-client-id") || settings.clientId;
    if (!isSecret(request.pathSecret, secret) || clientId !== settings.clientId) {
      throw new WebhookRefused(401, "The secret in the path or the client id is wrong.");
    }
    const delivery: Delivery = { news: [], ignored: [] };
    for (const [type, items] of Object.entries(readEvent(request.body))) {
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
