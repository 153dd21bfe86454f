import { z } from "zod";
import type { Viewer } from "../../accounts/access.ts";
import { lockAthlete } from "../../athletes/athletes.ts";
import { athleteOfActivity, getActivity } from "../../calendar/activities.ts";
import { announce } from "../../events/outbox.ts";
import { iso } from "../../platform/clock.ts";
import type { Queries } from "../../platform/db/database.ts";
import { type Page, type PageRequest, pageOf } from "../../platform/page.ts";
import type { Platform } from "../../platform/platform.ts";
import { notFound } from "../../platform/refusal.ts";
import { coachingRefusal } from "../refusals.ts";

export const CommentView = z
  .object({
    id: z.string(),
    authorId: z.string().describe("A person's id, or a key's."),
    authorName: z.string(),
    text: z.string(),
    createdAt: z.iso.datetime(),
  })
  .meta({ id: "Comment" });
type CommentView = z.infer<typeof CommentView>;

/** Oldest first. A merge joins two threads, and after a split both halves show what was said of the whole. */
export async function listComments(db: Queries, activityId: string, page: PageRequest): Promise<Page<CommentView>> {
  const onActivity = db
    .selectFrom("recordings")
    .innerJoin("commentedRecordings", "recordingId", "recordings.id")
    .select("commentId")
    .where("activityId", "=", activityId);
  const rows = await db
    .selectFrom("comments")
    .select(["id", "authorId", "authorName", "text", "createdAt"])
    .where("id", "in", onActivity)
    .where("id", ">", page.cursor ?? "")
    .orderBy("id")
    .limit(page.limit + 1)
    .execute();
  return pageOf(rows, page, { cursor: (row) => row.id, item: (row) => ({ ...row, createdAt: iso(row.createdAt) }) });
}

export async function athleteOfComment(db: Queries, id: string): Promise<string | undefined> {
  return (await db.selectFrom("comments").select("athleteId").where("id", "=", id).executeTakeFirst())?.athleteId;
}

export function addComment(deps: Platform, author: Viewer, activityId: string, text: string): Promise<CommentView> {
  return deps.db.transact(async (tx) => {
    const { id: athleteId } = await lockAthlete(tx, (await athleteOfActivity(tx, activityId)) ?? "");
    const { recordings } = await getActivity(tx, activityId);
    const row = { id: deps.newId(), authorId: author.id, authorName: author.name, text, createdAt: deps.clock.now() };
    await tx
      .insertInto("comments")
      .values({ ...row, athleteId, personId: author.kind === "person" ? author.id : null })
      .execute();
    await tx
      .insertInto("commentedRecordings")
      .values(recordings.map(({ id }) => ({ commentId: row.id, recordingId: id })))
      .execute();
    const comment = { ...row, createdAt: iso(row.createdAt) };
    announce(deps, tx, [{ type: "comment.created", athleteId, data: { activityId, commentId: row.id, comment } }]);
    return comment;
  });
}

/** A person may delete only their own. A key may delete any. */
export function deleteComment(deps: Platform, viewer: Viewer, id: string): Promise<void> {
  return deps.db.transact(async (tx) => {
    const shownOn = await tx
      .selectFrom("commentedRecordings")
      .innerJoin("recordings", "recordings.id", "recordingId")
      .select("activityId")
      .where("commentId", "=", id)
      .executeTakeFirst();
    const comment = await tx.deleteFrom("comments").where("id", "=", id).returningAll().executeTakeFirst();
    if (!comment) throw notFound("comment");
    if (viewer.kind !== "key" && viewer.id !== comment.authorId) {
      throw coachingRefusal("notAuthor");
    }
    const data = { activityId: shownOn?.activityId ?? null, commentId: id };
    announce(deps, tx, [{ type: "comment.deleted", athleteId: comment.athleteId, data }]);
  });
}
