import { z } from "zod";
import type { Notice } from "../../vocabulary/notice.ts";
import { WebhookRefused } from "../errors.ts";
import type { Delivery, Provider } from "../provider.ts";
import { calendarDate } from "../readings.ts";
import { isSecret } from "../secrets.ts";
import type { ProviderContext, Settings } from "../settings.ts";
import { eventType, id, orNull, readEvent, readLeniently, text } from "../wire.ts";
import { LABEL } from "./api.ts";
import { currentState } from "./notices.ts";

const eventSchema = z.object({
  athlete_id: id,
  type: text,
  activity: orNull(z.object({ id })),
  records: orNull(z.array(orNull(z.object({ id: calendarDate })))),
});
const eventsSchema = z.array(orNull(eventSchema));

export function createReceiver(app: Settings, context: ProviderContext): NonNullable<Provider["receive"]> {
  const secret = app.required("WEBHOOK_SECRET");

  return ({ body }) => {
    // There is no signature: the only proof is in the body, which must be read before it can be trusted.
    const { secret: given, events } = readEvent(body);
    if (typeof given !== "string" || !isSecret(given, secret)) {
      throw new WebhookRefused(401, "The webhook's secret is missing or wrong.");
    }
    const delivery: Delivery = { news: [], ignored: [] };
    for (const event of readLeniently(eventsSchema, events, `${LABEL}'s webhook`, context.report) ?? [null]) {
      const notice = event && noticeOf(event);
      if (notice) delivery.news.push({ providerUserId: event.athlete_id, notice });
      else delivery.ignored.push(eventType(event?.type));
    }
    return delivery;
  };
}

function noticeOf({ type, activity, records }: z.infer<typeof eventSchema>): Notice | null {
  if (type === "APP_SCOPE_CHANGED") return { about: "account" };
  if (type === "WELLNESS_UPDATED") {
    const dates = (records ?? []).flatMap((record) => record?.id ?? []).sort();
    return { about: "night", ask: { first: dates[0] ?? null, last: dates.at(-1) ?? null } };
  }
  const itemId = activity?.id;
  if (itemId === undefined) return null;
  if (type === "ACTIVITY_UPDATED" || type === "ACTIVITY_DELETED") return currentState(itemId);
  const isNew = type === "ACTIVITY_UPLOADED" || type === "ACTIVITY_ANALYZED";
  return isNew ? { about: "workout", itemId, part: "file", revision: 0, summary: null } : null;
}
