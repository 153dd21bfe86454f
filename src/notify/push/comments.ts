import { sightlines } from "../../accounts/access.ts";
import type { OpenedEvent } from "../../events/log.ts";
import type { Tx } from "../../platform/db/database.ts";
import type { NotifyDeps } from "../deps.ts";
import type { Push } from "./send.ts";
import { commentText } from "./text.ts";

/** For those who have yet to read a new comment, each in their own language. One that was deleted since gives none. */
export async function commentPushes({ settings }: NotifyDeps, tx: Tx, event: OpenedEvent): Promise<Push[]> {
  const { athleteId, data } = event;
  const comment = await tx
    .selectFrom("comments")
    .innerJoin("athletes", "athletes.id", "comments.athleteId")
    .leftJoin("profileOwners as owner", "owner.athleteId", "athletes.id")
    .select(["comments.id", "authorName", "comments.personId", "owner.personId as ownerId", "name", "language"])
    .where("comments.id", "=", String(data.commentId))
    .executeTakeFirst();
  if (!comment) return [];
  const readers = await tx
    .selectFrom("inboxEntries as entry")
    .innerJoin("people", "people.id", "entry.personId")
    .leftJoin("profileOwners as own", "own.personId", "people.id")
    .leftJoin("athletes", "athletes.id", "own.athleteId")
    .select(["people.id", "own.athleteId", "people.language as chosen", "athletes.language"])
    .where((eb) => eb("commentId", "=", comment.id).and("readAt", "is", null))
    .where("people.id", "in", tx.selectFrom(sightlines(tx)).select("personId").where("athleteId", "=", athleteId))
    .execute();

  const { authorName, personId, ownerId } = comment;
  const said = { authorName, activityId: data.activityId as string | null, planId: data.planId as string | null };
  const pushes = readers.map(({ id, athleteId: own, chosen, language }) => {
    const about = id === ownerId || personId === ownerId ? null : comment.name;
    const text = commentText({ ...said, about }, chosen ?? language ?? "en", settings.publicUrl);
    return { to: own ?? id, athleteId, text };
  });
  // An athlete with no account has no inbox. A key may be speaking for them, so only a person's comment is news.
  if (ownerId !== null || personId === null) return pushes;
  const text = commentText({ ...said, about: null }, comment.language, settings.publicUrl);
  return [...pushes, { to: athleteId, athleteId, text }];
}
