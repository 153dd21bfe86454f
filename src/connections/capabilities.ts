import type { Selectable } from "kysely";
import type { Queries, Tx } from "../platform/db/database.ts";
import type { Tables } from "../platform/db/schema/tables.ts";
import type { Origin } from "../vocabulary/notice.ts";
import type { Connection } from "./connections.ts";

/** What a connection can do: bring in new workouts, past ones and nights, and take plans out. Each is granted and paused by itself. */
export const CAPABILITY_NAMES = ["workouts", "history", "plans", "nights"] as const;
export type CapabilityName = (typeof CAPABILITY_NAMES)[number];

export type Capability = Selectable<Tables["capabilities"]>;

/** What a webhook announces is covered by the permission for new workouts, however old it is. */
export function capabilityFor({ origin, announced }: { origin: Origin; announced?: true }): CapabilityName {
  return origin === "history" && !announced ? "history" : "workouts";
}

/** What a paused capability's jobs are parked on. */
export function resumptionOf(connectionId: string, capability: string): string {
  return `connection:${connectionId}:${capability}`;
}

/** Safe to repeat: a capability that is granted already keeps its trouble and its progress. */
export async function grantCapability(
  tx: Tx,
  { id: connectionId, athleteId }: Pick<Connection, "id" | "athleteId">,
  name: CapabilityName,
  start: Pick<Capability, "grantedAt"> & Partial<Capability>,
): Promise<void> {
  await tx
    .insertInto("capabilities")
    .values({ announced: 0, unqueued: 0, ...start, connectionId, athleteId, name })
    .onConflict((row) => row.doNothing())
    .execute();
}

export function capabilitiesOf(db: Queries, connectionId: string): Promise<Capability[]> {
  return db.selectFrom("capabilities").selectAll().where("connectionId", "=", connectionId).execute();
}

/** Undefined if it was never granted, or the connection is gone. */
export async function findCapability(
  db: Queries,
  connectionId: string,
  name: CapabilityName,
): Promise<Capability | undefined> {
  return (await capabilitiesOf(db, connectionId)).find((capability) => capability.name === name);
}

/** The caller holds the connection's lock. */
export async function updateCapability(
  tx: Tx,
  connectionId: string,
  name: string,
  changes: Partial<Capability>,
): Promise<void> {
  await tx
    .updateTable("capabilities")
    .set(changes)
    .where((eb) => eb.and({ connectionId, name }))
    .execute();
}
