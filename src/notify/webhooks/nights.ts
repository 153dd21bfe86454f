import { versionsOf } from "../../events/changes.ts";
import type { Queries } from "../../platform/db/database.ts";
import { nightsById } from "../../recovery/night.ts";
import { ANY_KEY, isRecoveryEvent, showsEvent, sightOf } from "../../recovery/sight.ts";
import type { Delivery } from "./deliveries.ts";

/**
 * The body to send now, or null if the athlete no longer allows it. A night's values are read for each attempt and
 * never stored with the delivery, so that no retry or resend can outlast the athlete's choice.
 */
export async function bodyAllowed(db: Queries, { athleteId, type, body }: Delivery): Promise<string | null> {
  if (!athleteId || !isRecoveryEvent({ type })) return body;
  const event = JSON.parse(body);
  if (!showsEvent(await sightOf(db, ANY_KEY, athleteId), event.data)) return null;
  const { nightId } = event.data;
  if (!nightId) return body;
  const version = (await versionsOf(db, "night", [nightId])).get(nightId) ?? event.data.version;
  const [night] = await nightsById(db, ANY_KEY, [nightId]);
  return JSON.stringify({ ...event, data: { ...event.data, version, night: night ? { ...night, version } : null } });
}
