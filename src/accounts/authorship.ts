import { announce, noteChanges } from "../events/outbox.ts";
import type { Tx } from "../platform/db/database.ts";
import type { Platform } from "../platform/platform.ts";

/** A comment shows its author's present name. Call this before the name is changed. */
export async function noteNewName(tx: Tx, personId: string, name: string): Promise<void> {
  // The lock waits for a comment that is being written, which would be missed.
  const person = await tx.selectFrom("people").select("name").where("id", "=", personId).forUpdate().executeTakeFirst();
  if (person?.name === name) return;
  const comments = await tx
    .selectFrom("comments")
    .select(["id", "athleteId"])
    .where("personId", "=", personId)
    .execute();
  noteChanges(
    tx,
    comments.map((comment) => ({ ...comment, kind: "comment", deleted: false })),
  );
}

/** Someone who erases their account takes with them what they wrote to other athletes, as a former coach. */
export async function deleteWordsOf(deps: Platform, tx: Tx, personId: string, own: string): Promise<void> {
  const comments = await tx
    .deleteFrom("comments")
    .where("personId", "=", personId)
    .where("athleteId", "!=", own)
    .returning(["id", "athleteId", "planId"])
    .execute();
  announce(
    deps,
    tx,
    comments.map(({ id, athleteId, planId }) => ({
      type: "comment.deleted",
      athleteId,
      data: { activityId: null, planId, commentId: id },
    })),
  );
}
