import { z } from "zod";
import { lineOfText } from "../athletes/athletes.ts";
import { chunks } from "../platform/batch.ts";
import type { Queries, Tx } from "../platform/db/database.ts";
import { type Page, type PageRequest, pageById } from "../platform/page.ts";
import type { Platform } from "../platform/platform.ts";
import { notFound } from "../platform/refusal.ts";
import { athletesSeenBy, type Viewer } from "./access.ts";
import { accountRefusal } from "./refusals.ts";

export const GroupFields = z.strictObject({
  name: lineOfText(100),
  athleteIds: z.array(lineOfText(100)).max(5000).optional().describe("All of its members."),
});
type GroupFields = z.infer<typeof GroupFields>;

export const Group = z
  .object({ id: z.string(), name: z.string(), coachId: z.string().nullable(), athleteIds: z.array(z.string()) })
  .meta({ id: "Group" });
type Group = z.infer<typeof Group>;

/** A coach has their own groups, and a key has everyone's. */
function groupsOf(db: Queries, viewer: Viewer) {
  const all = db.selectFrom("athleteGroups").selectAll();
  return viewer.kind === "key" ? all : all.where("coachId", "=", viewer.id);
}

function membersOf(db: Queries, viewer: Viewer, groupIds: string[]): Promise<{ groupId: string; athleteId: string }[]> {
  return db
    .selectFrom("groupMembers")
    .selectAll()
    .where("groupId", "in", groupIds)
    .where("athleteId", "in", athletesSeenBy(db, viewer))
    .orderBy("athleteId")
    .execute();
}

/** Another coach's group is not found. */
export async function getGroup(db: Queries, viewer: Viewer, id: string): Promise<Group> {
  const group = await groupsOf(db, viewer)
    .where("id", "=", id)
    .executeTakeFirstOrThrow(() => notFound("group"));
  return { ...group, athleteIds: (await membersOf(db, viewer, [id])).map((member) => member.athleteId) };
}

export async function listGroups(db: Queries, viewer: Viewer, page: PageRequest): Promise<Page<Group>> {
  const listed = await pageById(groupsOf(db, viewer), page, (row): Group => ({ ...row, athleteIds: [] }));
  const groups = new Map(listed.items.map((group) => [group.id, group]));
  const members = groups.size > 0 ? await membersOf(db, viewer, [...groups.keys()]) : [];
  for (const { groupId, athleteId } of members) groups.get(groupId)?.athleteIds.push(athleteId);
  return listed;
}

export function createGroup(deps: Platform, viewer: Viewer, { name, athleteIds = [] }: GroupFields): Promise<Group> {
  return deps.db.transact(async (tx) => {
    const group = { id: deps.newId(), name, coachId: viewer.kind === "person" ? viewer.id : null };
    await tx.insertInto("athleteGroups").values(group).execute();
    await setMembers(tx, viewer, group, athleteIds);
    return getGroup(tx, viewer, group.id);
  });
}

/** `onJoin` is told of any new members, in the same transaction. */
export function updateGroup(
  deps: Platform,
  viewer: Viewer,
  id: string,
  changes: Partial<GroupFields>,
  onJoin: (tx: Tx, athleteIds: string[]) => Promise<void>,
): Promise<Group> {
  return deps.db.transact(async (tx) => {
    const group = await getGroup(tx, viewer, id);
    // Written even if unchanged, which makes two edits of the members take turns.
    const name = changes.name ?? group.name;
    await tx.updateTable("athleteGroups").set({ name }).where("id", "=", id).execute();
    if (changes.athleteIds) await setMembers(tx, viewer, group, changes.athleteIds);
    const updated = await getGroup(tx, viewer, id);
    const earlier = new Set(group.athleteIds);
    const joiners = updated.athleteIds.filter((athleteId) => !earlier.has(athleteId));
    if (joiners.length > 0) await onJoin(tx, joiners);
    return updated;
  });
}

export function deleteGroup(deps: Platform, viewer: Viewer, id: string): Promise<void> {
  return deps.db.transact(async (tx) => {
    await getGroup(tx, viewer, id);
    await tx.deleteFrom("athleteGroups").where("id", "=", id).execute();
  });
}

async function setMembers(
  tx: Tx,
  viewer: Viewer,
  { id: groupId, coachId }: Pick<Group, "id" | "coachId">,
  athleteIds: string[],
): Promise<void> {
  // A key cannot put into a coach's group someone whom that coach may not see.
  const owner: Viewer = coachId ? { ...viewer, kind: "person", id: coachId } : viewer;
  await tx.deleteFrom("groupMembers").where("groupId", "=", groupId).execute();
  for (const ids of chunks([...new Set(athleteIds)])) {
    const seen = new Set((await athletesSeenBy(tx, owner).where("id", "in", ids).execute()).map(({ id }) => id));
    const stranger = ids.find((id) => !seen.has(id));
    if (stranger) throw accountRefusal("notYourAthlete", { athleteId: stranger });
    await tx
      .insertInto("groupMembers")
      .values(ids.map((athleteId) => ({ groupId, athleteId })))
      .execute();
  }
}
