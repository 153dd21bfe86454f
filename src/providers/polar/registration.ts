import { z } from "zod";
import type { Instant } from "../../vocabulary/workout.ts";
import { onBehalfOf } from "../client.ts";
import type { Session } from "../session.ts";
import { DAY_MS } from "../time.ts";
import { readReply } from "../wire.ts";
import type { PolarApi } from "./api.ts";

const LISTED_MS = 30 * DAY_MS;

const registration = z.object({ "registration-date": z.string().nullish() });

/** Polar lists what was uploaded in the last 30 days and since the athlete was registered, which a revocation undoes. */
export async function listsFrom(api: PolarApi, session: Session, now: Instant): Promise<Instant> {
  const url = `${api.base}/users/${encodeURIComponent(session.providerUserId)}`;
  const reply = await api.call(onBehalfOf(session, { what: "the athlete's registration", url }));
  if (reply.status === 204) return now;
  const date = readReply(registration, reply, "Polar's registration")["registration-date"] ?? "";
  // A time with no offset is taken as UTC, whatever this machine's zone.
  const registeredAt = Date.parse(/(Z|[+-]\d\d:\d\d)$/.test(date) ? date : `${date}Z`);
  return Math.max(registeredAt || now, now - LISTED_MS);
}
