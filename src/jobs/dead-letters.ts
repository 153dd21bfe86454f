import { z } from "zod";
import { DAY, iso, isoOrNull } from "../platform/clock.ts";
import { numberInCursor, type Page, type PageRequest, pageOf } from "../platform/page.ts";
import type { Platform } from "../platform/platform.ts";
import { notFound } from "../platform/refusal.ts";
import { CauseCodeField } from "./outcome.ts";
import { requeue } from "./requeue.ts";

export const KEPT_MS = 14 * DAY;

/** The payload is left out, since it may hold a signed download address. */
export const DeadLetter = z
  .object({
    id: z.string(),
    athleteId: z.string().nullable(),
    kind: z.string(),
    subject: z.string().nullable().describe("The source and its id for the workout."),
    attempts: z.int(),
    cause: z.string(),
    causeCode: CauseCodeField,
    diedAt: z.iso.datetime(),
    replaysAt: z.iso.datetime().nullable().describe("Null if retrying cannot help. Otherwise it replays by itself."),
    expiresAt: z.iso.datetime().describe("It is kept at least until then, and for as long as its work is missing."),
  })
  .meta({ id: "DeadLetter" });
export type DeadLetter = z.infer<typeof DeadLetter>;

/** Newest first. */
export async function listDeadLetters({ db }: Platform, page: PageRequest): Promise<Page<DeadLetter>> {
  const rows = await db
    .selectFrom("jobs")
    .select(["id", "athleteId", "kind", "subject", "attempts", "cause", "causeCode", "diedAt", "dueAt"])
    .where("diedAt", "is not", null)
    .where("state", "=", "dead")
    .$if(page.cursor !== undefined, (query) => query.where("id", "<", numberInCursor(page.cursor)))
    .$narrowType<{ diedAt: number; cause: string }>()
    .orderBy("id", "desc")
    .limit(page.limit + 1)
    .execute();
  return pageOf(rows, page, {
    cursor: (row) => row.id,
    item: ({ id, diedAt, dueAt, ...row }) => ({
      id: String(id),
      ...row,
      diedAt: iso(diedAt),
      replaysAt: isoOrNull(dueAt),
      expiresAt: iso(diedAt + KEPT_MS),
    }),
  });
}

/** If it dies again, it is kept for another 14 days. */
export async function replayDeadLetter(deps: Platform, idText: string): Promise<void> {
  const id = idIn(idText);
  await deps.db.transact(async (tx) => {
    if ((await requeue(deps, tx, (eb) => eb.and({ id, state: "dead" }))) === 0) throw notFound("dead letter");
    await tx.updateTable("jobs").set({ diedAt: null, backoffMs: 0 }).where("id", "=", id).execute();
  });
}

/** A person says that the work is not wanted. */
export async function dismissDeadLetter({ db }: Platform, idText: string): Promise<void> {
  const letter = db.deleteFrom("jobs").where((eb) => eb.and({ id: idIn(idText), state: "dead" }));
  if (!(await letter.returning("id").executeTakeFirst())) throw notFound("dead letter");
}

function idIn(text: string): number {
  if (!/^\d{1,15}$/.test(text)) throw notFound("dead letter");
  return Number(text);
}

/**
 * Those that will replay stay, and so do those of an item: only the part that wanted it can say that it has come. So
 * does that of an expired upload, which is all that is left to tell of its workouts.
 */
export async function pruneDeadLetters({ db }: Platform, now: number): Promise<void> {
  await db
    .deleteFrom("jobs")
    .where("state", "=", "dead")
    .where("diedAt", "<", now - KEPT_MS)
    .where("dueAt", "is", null)
    .where("source", "is", null)
    .where((eb) => eb("causeCode", "is", null).or("causeCode", "!=", "originalMissing"))
    .execute();
}
