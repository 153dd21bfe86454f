import { sql } from "kysely";
import { z } from "zod";
import { ownerOfProfile, type Viewer } from "../../accounts/access.ts";
import { teamOf } from "../../accounts/refresh.ts";
import { accountRefusal } from "../../accounts/refusals.ts";
import { lineOfText, lockAthlete } from "../../athletes/athletes.ts";
import { announce } from "../../events/outbox.ts";
import { iso } from "../../platform/clock.ts";
import type { Queries, Tx } from "../../platform/db/database.ts";
import { type Page, type PageRequest, pageById } from "../../platform/page.ts";
import type { Platform } from "../../platform/platform.ts";
import { notFound } from "../../platform/refusal.ts";
import { prose } from "../../vocabulary/prose.ts";
import { coachingRefusal } from "../refusals.ts";
import { commentsIn, conversationAbout, conversationsOf, type Topic } from "./conversations.ts";

export const NewComment = z.strictObject({
  text: prose(4000),
  authorName: lineOfText(200).optional().describe("For a key alone: whose name it carries, in place of the key's."),
});
type NewComment = z.infer<typeof NewComment>;

export const CommentView = z.object({
  id: z.string(),
  athleteId: z.string(),
  authorId: z.string().describe("A person's id or a key's. With an athlete's token, the athlete's."),
  authorName: z.string(),
  text: z.string(),
  planId: z.string().nullable().describe("Set if it was written on a plan."),
  recordingIds: z.array(z.string()).describe("It shows on every activity that has one of these recordings."),
  createdAt: z.iso.datetime(),
});
type CommentView = z.infer<typeof CommentView>;

export const ListedComment = CommentView.extend({ unread: z.boolean().describe("By you. For a key, never.") });
type ListedComment = z.infer<typeof ListedComment>;

const AUTHOR_NAME = sql<string>`coalesce((select name from people where id = comments.person_id), author_name)`;
const RECORDING_IDS = sql<string | null>`(
  select string_agg(recording_id, ' ') from commented_recordings where comment_id = comments.id)`;

/** Every comment, with its author's present name and whether this reader has yet to read it. */
export function commentsFor(db: Queries, readerId: string) {
  return db
    .selectFrom("comments")
    .leftJoin("inboxEntries as entry", (join) =>
      join.onRef("commentId", "=", "comments.id").on("entry.personId", "=", readerId),
    )
    .select(["comments.id", "athleteId", "authorId", "text", "planId", "comments.createdAt", "commentId", "readAt"])
    .select(AUTHOR_NAME.as("authorName"))
    .select(RECORDING_IDS.as("recordingIds"));
}

type Row = Omit<CommentView, "createdAt" | "recordingIds"> & { createdAt: number; recordingIds: string | null };

function viewOf({ id, athleteId, authorId, authorName, text, planId, ...row }: Row): CommentView {
  const recordingIds = row.recordingIds?.split(" ").sort() ?? [];
  return { id, athleteId, authorId, authorName, text, planId, recordingIds, createdAt: iso(row.createdAt) };
}

export function listed(row: Row & { commentId: string | null; readAt: number | null }): ListedComment {
  return { ...viewOf(row), unread: row.commentId !== null && row.readAt === null };
}

/** Oldest first. */
export async function listComments(
  db: Queries,
  viewer: Viewer,
  topic: Topic,
  page: PageRequest,
): Promise<Page<ListedComment>> {
  const said = db
    .selectFrom("comments")
    .select("id")
    .where(await commentsIn(db, await conversationAbout(db, topic)));
  return pageById(commentsFor(db, viewer.id).where("id", "in", said), page, listed);
}

export async function commentsById(db: Queries, ids: string[]): Promise<CommentView[]> {
  return (await commentsFor(db, "").where("comments.id", "in", ids).execute()).map(viewOf);
}

export async function getComment(db: Queries, id: string): Promise<CommentView> {
  const [comment] = await commentsById(db, [id]);
  if (!comment) throw notFound("comment");
  return comment;
}

export async function athleteOfComment(db: Queries, id: string): Promise<string | undefined> {
  return (await db.selectFrom("comments").select("athleteId").where("id", "=", id).executeTakeFirst())?.athleteId;
}

/** It is unread for everyone else who sees the athlete. */
export async function addComment(deps: Platform, author: Viewer, topic: Topic, said: NewComment): Promise<CommentView> {
  if (said.authorName !== undefined && author.kind !== "key") throw accountRefusal("needsKey", { field: "authorName" });
  const { text, authorName = author.name } = said;
  return deps.db.transact(async (tx) => {
    await lockAthlete(tx, (await conversationAbout(tx, topic)).athleteId);
    // Read again, since a link may have changed before the lock was had.
    const { athleteId, activityId, planId } = await conversationAbout(tx, topic);
    const [id, createdAt] = [deps.newId(), deps.clock.now()];
    const row = { id, athleteId, authorId: author.id, authorName, text, planId, createdAt };
    await tx
      .insertInto("comments")
      .values({ ...row, personId: author.kind === "person" ? author.id : null })
      .execute();
    const recordingIds = activityId ? await attachToRecordings(tx, id, activityId) : [];
    const writerId = author.kind === "token" ? await ownerOfProfile(tx, athleteId) : author.id;
    const readers = (await teamOf(tx, athleteId)).filter((personId) => personId !== writerId);
    const entries = readers.map((personId) => ({ personId, commentId: id }));
    if (entries.length > 0) await tx.insertInto("inboxEntries").values(entries).execute();

    const comment = { ...row, recordingIds, createdAt: iso(createdAt) };
    announce(deps, tx, [{ type: "comment.created", athleteId, data: { activityId, planId, commentId: id, comment } }]);
    return comment;
  });
}

async function attachToRecordings(tx: Tx, commentId: string, activityId: string): Promise<string[]> {
  const recordings = await tx.selectFrom("recordings").select("id").where("activityId", "=", activityId).execute();
  await tx
    .insertInto("commentedRecordings")
    .values(recordings.map(({ id }) => ({ commentId, recordingId: id })))
    .execute();
  return recordings.map(({ id }) => id).sort();
}

/** A person may delete only their own. A key may delete any. */
export function deleteComment(deps: Platform, viewer: Viewer, id: string): Promise<void> {
  return deps.db.transact(async (tx) => {
    const comment = await tx.selectFrom("comments").selectAll().where("id", "=", id).forUpdate().executeTakeFirst();
    if (!comment) throw notFound("comment");
    if (viewer.kind !== "key" && viewer.id !== comment.authorId) throw coachingRefusal("notAuthor");
    const activityId = (await conversationsOf(tx, [comment])).get(id)?.activityId ?? null;
    await tx.deleteFrom("comments").where("id", "=", id).execute();
    const data = { activityId, planId: comment.planId, commentId: id };
    announce(deps, tx, [{ type: "comment.deleted", athleteId: comment.athleteId, data }]);
  });
}
