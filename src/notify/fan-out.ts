import { type LoggedEvent, opened } from "../events/log.ts";
import type { Tx } from "../platform/db/database.ts";
import { prepared } from "../platform/db/prepared.ts";
import type { NotifyDeps } from "./deps.ts";
import { queuePushes } from "./push/send.ts";
import { isPushDue, pushText } from "./push/text.ts";
import { bodyOf } from "./webhooks/body.ts";
import { queueDeliveries } from "./webhooks/deliveries.ts";

const BULK_ORIGINS: unknown[] = ["history", "import", "recompute"];

const findAnyone = prepared((db) =>
  db.selectNoFrom(({ selectFrom, lit }) => [
    selectFrom("webhookEndpoints").select("id").where("disabledBy", "is", null).limit(lit(1)).as("endpoint"),
    selectFrom("pushSubscriptions").select("id").limit(lit(1)).as("subscription"),
  ]),
);

/** Turns events into messages for whoever wants them. With no endpoint and no subscription it is one small query. */
export async function fanOut(deps: NotifyDeps, tx: Tx, events: LoggedEvent[]): Promise<void> {
  const [anyone] = await findAnyone(tx, {});
  if (!anyone?.endpoint && !anyone?.subscription) return;
  const wanted = events.map(opened).filter((event) => anyone.endpoint || isPushDue(event));
  if (wanted.length === 0) return;

  const athletes = await tx
    .selectFrom("athletes")
    .leftJoin("profileOwners", "profileOwners.athleteId", "athletes.id")
    .leftJoin("people", "people.id", "profileOwners.personId")
    .select(["athletes.id", "athletes.language", "people.units"])
    .where("athletes.id", "in", [...new Set(wanted.map((event) => event.athleteId))])
    .where("erasingSince", "is", null)
    .forKeyShare("athletes")
    .execute();
  const readers = new Map(athletes.map((athlete) => [athlete.id, athlete]));
  const news = wanted.flatMap((event) => {
    const reader = readers.get(event.athleteId);
    if (!reader) return [];
    return { event, text: isPushDue(event) ? pushText(event, reader, deps.settings.publicUrl) : null };
  });

  const pushes = news.flatMap(({ event, text }) => (text ? { athleteId: event.athleteId, text } : []));
  if (anyone.subscription) await queuePushes(deps, tx, pushes);
  if (!anyone.endpoint) return;

  const endpoints = await tx
    .selectFrom("webhookEndpoints")
    .select(["id", "types"])
    .where("disabledBy", "is", null)
    .forKeyShare()
    .execute();
  const messages = news.flatMap(({ event, text }) => {
    const { athleteId, type, data } = event;
    const takers = endpoints.filter(({ types }) => types === null || JSON.parse(types).includes(type));
    if (takers.length === 0) return [];
    const [body, bulk] = [bodyOf(event, text), BULK_ORIGINS.includes(data.origin) ? 1 : 0] as const;
    return takers.map(({ id }) => ({ endpointId: id, athleteId, type, body, bulk }));
  });
  await queueDeliveries(deps, tx, messages);
}
