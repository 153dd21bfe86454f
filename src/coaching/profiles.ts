import { z } from "zod";
import { byAthlete } from "../athletes/by-athlete.ts";
import { syncNow } from "../connections/checks.ts";
import { athleteOfConnection, updateConnection } from "../connections/connections.ts";
import type { ConnectionDeps } from "../connections/deps.ts";
import { connectionsOf } from "../connections/health.ts";
import { ConnectionView, Health } from "../connections/view.ts";
import { iso } from "../platform/clock.ts";
import type { Queries } from "../platform/db/database.ts";
import { type Page, type PageRequest, pageById } from "../platform/page.ts";
import { notFound } from "../platform/refusal.ts";

const Named = z.object({ id: z.string(), name: z.string() });

export const ProfileSummary = Named.extend({
  externalId: z.string().nullable(),
  createdAt: z.iso.datetime(),
  ownerId: z.string().nullable().describe("The person who has claimed it."),
  coaches: z.array(Named),
  connections: z.array(
    z.object({
      id: z.string(),
      provider: z.string(),
      providerLabel: z.string(),
      health: Health,
      lastSyncAt: ConnectionView.shape.lastSyncAt,
      erasesOnDisconnect: z.boolean(),
    }),
  ),
}).meta({ id: "ProfileSummary" });
type ProfileSummary = z.infer<typeof ProfileSummary>;

function profiles(db: Queries) {
  return db
    .selectFrom("athletes")
    .leftJoin("profileOwners", "athleteId", "id")
    .select(["id", "name", "externalId", "createdAt", "personId as ownerId"])
    .where("erasingSince", "is", null);
}

/** Every profile, with who looks after it and what feeds it. It is for admins, and so holds nothing of its training. */
export async function listProfiles(deps: ConnectionDeps, page: PageRequest): Promise<Page<ProfileSummary>> {
  const { items, nextCursor } = await pageById(profiles(deps.db), page, (row) => row);
  return { items: await summariesOf(deps, items), nextCursor };
}

export async function getProfile(deps: ConnectionDeps, id: string): Promise<ProfileSummary> {
  const [profile] = await summariesOf(deps, await profiles(deps.db).where("id", "=", id).execute());
  if (!profile) throw notFound("athlete");
  return profile;
}

type Row = Omit<ProfileSummary, "createdAt" | "coaches" | "connections"> & { createdAt: number };

async function summariesOf(deps: ConnectionDeps, rows: Row[]): Promise<ProfileSummary[]> {
  if (rows.length === 0) return [];
  const ids = rows.map(({ id }) => id);
  const coaching = deps.db.selectFrom("coaching").innerJoin("people", "id", "coachId");
  const coaches = byAthlete(
    await coaching.select(["athleteId", "id", "name"]).where("athleteId", "in", ids).orderBy("since").execute(),
  );
  const connections = byAthlete(await connectionsOf(deps, ids));
  return rows.map((row) => ({
    ...row,
    createdAt: iso(row.createdAt),
    coaches: coaches(row.id).map(({ id, name }) => ({ id, name })),
    connections: connections(row.id).map((connection) => {
      const { id, provider, providerLabel, health, erasesOnDisconnect, lastSyncAt } = connection;
      return { id, provider, providerLabel, health, erasesOnDisconnect, lastSyncAt };
    }),
  }));
}

/** Returns the connection's id, if it is this profile's. */
export async function connectionOfProfile(
  db: Queries,
  { id, connectionId }: { id: string; connectionId: string },
): Promise<string> {
  if ((await athleteOfConnection(db, connectionId)) !== id) throw notFound("connection");
  return connectionId;
}

/** An admin may be correcting tokens one try after another, so is not made to wait between checks. */
export async function checkAtOnce(deps: ConnectionDeps, connectionId: string): Promise<void> {
  await updateConnection(deps.db, connectionId, { syncAskedAt: null });
  await syncNow(deps, connectionId);
}
