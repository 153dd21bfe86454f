import { figuresToday } from "../../calendar/figures/figures.ts";
import type { KnowingDeps } from "../../connections/unknown-days.ts";
import type { OpenedEvent } from "../../events/log.ts";
import { Refusal } from "../../platform/refusal.ts";
import type { PushText } from "../push/text.ts";
import type { Delivery } from "./deliveries.ts";

/** An event that names no origin, such as a comment, is live. */
export function bodyOf(event: OpenedEvent, push: PushText | null): string {
  const { position, type, time, athleteId, externalId, data } = event;
  const about = { sequence: position, athleteId, externalId, origin: type === "import.updated" ? "import" : "live" };
  return JSON.stringify({ type, timestamp: time, data: { ...about, ...data, push } });
}

/**
 * Adds today's figures to one athlete's `training.updated` deliveries, on their first attempt. Working them out here
 * costs the commit and the reader of events nothing, and a whole round of them costs one sum.
 */
export async function withFigures(deps: KnowingDeps, deliveries: Delivery[]): Promise<Delivery[]> {
  const lacksFigures = ({ type, attempts }: Delivery): boolean => type === "training.updated" && attempts === "[]";
  const athleteId = deliveries.find(lacksFigures)?.athleteId;
  if (!athleteId) return deliveries;

  const today = await figuresToday(deps, athleteId).catch((error: unknown) => {
    // One athlete's trouble must not stop the endpoint's other deliveries. A refusal means that they are being erased.
    if (!(error instanceof Refusal)) deps.log.error({ err: error }, "A webhook goes without today's figures.");
    return null;
  });
  return deliveries.map((delivery) => {
    if (!lacksFigures(delivery)) return delivery;
    const body = JSON.parse(delivery.body);
    return { ...delivery, body: JSON.stringify({ ...body, data: { ...body.data, today } }) };
  });
}
