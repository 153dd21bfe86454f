import { versionsOf } from "../../events/changes.ts";
import type { Queries } from "../../platform/db/database.ts";
import { checkInsById } from "../../recovery/check-ins/read.ts";
import { nightsById } from "../../recovery/night.ts";
import { ANY_KEY, isRecoveryEvent, showsEvent, sightOf } from "../../recovery/sight.ts";
import type { Delivery } from "./deliveries.ts";

/**
 * The body to send now, or null if the athlete no longer allows it. A night or a check-in is read for each attempt
 * and never stored with the delivery, so that no retry or resend can outlast the athlete's choice.
 */
export async function bodyAllowed(db: Queries, { athleteId, type, body }: Delivery): Promise<string | null> {
  if (!athleteId || !isRecoveryEvent({ type })) return body;
  const event = JSON.parse(body);
  if (!showsEvent(await sightOf(db, ANY_KEY, athleteId), event.data)) return null;
  const kind = (["night", "checkIn"] as const).find((one) => type === `${one}.updated`);
  if (!kind) return body;
  const id: string = event.data[`${kind}Id`];
  const version = (await versionsOf(db, kind, [id])).get(id) ?? event.data.version;
  const [found] = await (kind === "night" ? nightsById : checkInsById)(db, ANY_KEY, [id]);
  return JSON.stringify({ ...event, data: { ...event.data, version, [kind]: found ? { ...found, version } : null } });
}
