import { inboxOf } from "../../coaching/comments/inbox.ts";
import { DAY, MINUTE } from "../../platform/clock.ts";
import { cut } from "../../vocabulary/text.ts";
import type { NotifyDeps } from "../deps.ts";
import { dayName, sportName } from "../figures.ts";
import type { Entry, Letter } from "./letter.ts";
import { type Mail, queueMail } from "./outbox.ts";
import { recipientOf, takes } from "./recipient.ts";
import { WORDS } from "./words.ts";

/** Time to read it in the app, and for the rest of a conversation to join it in one mail. */
const UNREAD_FOR_MS = 10 * MINUTE;
const NEWS_FOR_MS = 3 * DAY;
const LONGEST_QUOTE = 500;

/** Each entry of an inbox is given to one mail, and so is never mailed again. */
export async function queueCommentMail(deps: NotifyDeps): Promise<void> {
  const now = deps.clock.now();
  const readers = await deps.db
    .selectFrom("mailChoices")
    .innerJoin("inboxEntries as entry", "entry.personId", "mailChoices.personId")
    .innerJoin("comments", "comments.id", "entry.commentId")
    .select("entry.personId")
    .distinct()
    .where((eb) => eb("mailChoices.comments", "=", 1).and("readAt", "is", null).and("mailId", "is", null))
    .where((eb) => eb.between("comments.createdAt", now - NEWS_FOR_MS, now - UNREAD_FOR_MS))
    .execute();
  for (const { personId } of readers) {
    await deps.db.transact(async (tx) => {
      const id = deps.newId();
      const taken = await tx
        .updateTable("inboxEntries")
        .set({ mailId: id })
        .where((eb) => eb("personId", "=", personId).and("readAt", "is", null).and("mailId", "is", null))
        .returning("commentId")
        .execute();
      if (taken.length > 0) await queueMail(deps, tx, { id, kind: "comments", personId });
    });
  }
}

/** A comment is often about someone's health, and so may a workout's name be. By default it gives neither. */
export async function commentsLetter({ db, settings }: NotifyDeps, mail: Mail): Promise<Letter | null> {
  const to = await recipientOf(db, mail.personId ?? "");
  if (!takes(to, "comments")) return null;
  const given = await db
    .selectFrom("inboxEntries")
    .select("commentId")
    .where((eb) => eb.and({ personId: to.personId, mailId: mail.id }))
    .execute();
  const ids = new Set(given.map(({ commentId }) => commentId));
  const items = (await inboxOf(db, to.viewer)).filter(({ unreadIds }) => unreadIds.some((id) => ids.has(id)));
  if (items.length === 0) return null;

  const words = WORDS[to.language].comments;
  const entries = items.map(({ activity, plan, athleteName, latest }): Entry => {
    const { sport, date } = activity ? { sport: activity.sport, date: activity.localDate } : (plan ?? {});
    const about = [athleteName, sport ? sportName(sport, to) : [], date ? dayName(date, to) : []].flat().join(" · ");
    return {
      title: words.from(latest.authorName),
      url: settings.publicUrl + (activity ? `/activities/${activity.id}#comments` : `/plans/${plan?.id}`),
      lines: to.choices.details.includes("commentText") ? [about, `“${cut(latest.text, LONGEST_QUOTE)}”`] : [about],
    };
  });
  return {
    to,
    subject: words.subject(items.flatMap(({ unreadIds }) => unreadIds).length),
    sections: [{ entries }],
    action: { label: words.action, url: entries[0]?.url ?? settings.publicUrl },
  };
}
