import { type InferResult, sql } from "kysely";
import { z } from "zod";
import { athletesSeenBy, type Viewer } from "../../accounts/access.ts";
import { refreshPages } from "../../accounts/refresh.ts";
import { activitiesById } from "../../calendar/activities.ts";
import { plansById } from "../../plans/stored-plans.ts";
import { PlanView } from "../../plans/view.ts";
import type { Queries } from "../../platform/db/database.ts";
import { allPages, type Page, type PageRequest, pageOf } from "../../platform/page.ts";
import type { Platform } from "../../platform/platform.ts";
import { ActivityView } from "../../vocabulary/activity.ts";
import { oneEach } from "../../vocabulary/inbox.ts";
import { commentsFor, ListedComment, listed } from "./comments.ts";
import { conversationsOf } from "./conversations.ts";

export const InboxItem = z
  .object({
    athleteId: z.string(),
    athleteName: z.string(),
    activity: ActivityView.pick({ id: true, name: true, sport: true, localDate: true, rpe: true }).nullable(),
    plan: PlanView.pick({ id: true, name: true, sport: true, date: true })
      .nullable()
      .describe("Set if there is no activity."),
    latest: ListedComment.describe("The last that someone else wrote."),
    unreadIds: z.array(z.string()),
  })
  .meta({ id: "InboxItem" });
type InboxItem = z.infer<typeof InboxItem>;

/**
 * An item for each conversation in which someone else has written: the unread first, then the newest. The limit counts
 * comments, so a conversation comes again on each page that holds any of its own.
 */
export async function listInbox(db: Queries, viewer: Viewer, page: PageRequest): Promise<Page<InboxItem>> {
  let query = entriesOf(db, viewer);
  if (page.cursor !== undefined) {
    const [isUnread, lastId = ""] = page.cursor.split("_");
    query = query.where(sql`(${IS_UNREAD}, comments.id)`, "<", sql`(${sql.lit(Number(isUnread === "1"))}, ${lastId})`);
  }
  const rows = await query.limit(page.limit + 1).execute();
  const found = pageOf(rows, page, { cursor: (row) => `${Number(row.readAt === null)}_${row.id}`, item: (row) => row });
  return { ...found, items: await itemsOf(db, found.items) };
}

export async function inboxOf(db: Queries, viewer: Viewer): Promise<InboxItem[]> {
  return oneEach(await allPages((page) => listInbox(db, viewer, page)));
}

const IS_UNREAD = sql`case when read_at is null then 1 else 0 end`;

/** Without the comments of deleted plans, which no one can open and so would stay unread. */
function entriesOf(db: Queries, viewer: Viewer) {
  return commentsFor(db, viewer.id)
    .innerJoin("athletes", "athletes.id", "athleteId")
    .select("athletes.name as athleteName")
    .where("entry.personId", "=", viewer.id)
    .where("athleteId", "in", athletesSeenBy(db, viewer))
    .where(({ or, exists, selectFrom }) =>
      or([
        exists(
          selectFrom("commentedRecordings as tie").select("recordingId").whereRef("tie.commentId", "=", "comments.id"),
        ),
        exists(selectFrom("plans").select("plans.id").whereRef("plans.id", "=", "comments.planId")),
      ]),
    )
    .orderBy(IS_UNREAD, "desc")
    .orderBy("comments.id", "desc");
}

async function itemsOf(db: Queries, rows: InferResult<ReturnType<typeof entriesOf>>): Promise<InboxItem[]> {
  if (rows.length === 0) return [];
  const conversations = await conversationsOf(db, rows);
  const activityIds = [...conversations.values()].flatMap(({ activityId }) => activityId ?? []);
  const activities = new Map((await activitiesById(db, activityIds)).map((activity) => [activity.id, activity]));
  const plans = await plansById(
    db,
    rows.flatMap(({ planId }) => planId ?? []),
  );

  const items = rows.flatMap((row): InboxItem | [] => {
    const activity = activities.get(conversations.get(row.id)?.activityId ?? "") ?? null;
    const plan = activity ? null : (plans.get(row.planId ?? "") ?? null);
    if (activity ? activity.deleted : !plan) return [];
    const [{ athleteId, athleteName }, latest] = [row, listed(row)];
    return { athleteId, athleteName, activity, plan, latest, unreadIds: latest.unread ? [row.id] : [] };
  });
  return oneEach(items);
}

/** It takes ids, so that a comment which arrives in the same moment stays unread. Safe to repeat. */
export async function markRead(deps: Platform, viewer: Viewer, commentIds: string[]): Promise<void> {
  await deps.db.transact(async (tx) => {
    const marked = await tx
      .updateTable("inboxEntries")
      .set({ readAt: deps.clock.now() })
      .where((eb) => eb("personId", "=", viewer.id).and("commentId", "in", commentIds).and("readAt", "is", null))
      .returning("commentId")
      .execute();
    if (marked.length > 0) await refreshPages(deps, tx, [viewer.id]);
  });
}
