import { z } from "zod";
import { athletesSeenBy, type Viewer } from "../../accounts/access.ts";
import { refreshPages } from "../../accounts/refresh.ts";
import { activitiesById } from "../../calendar/activities.ts";
import { plansWhere } from "../../plans/stored-plans.ts";
import { PlanView } from "../../plans/view.ts";
import type { Queries } from "../../platform/db/database.ts";
import type { Platform } from "../../platform/platform.ts";
import { ActivityView } from "../../vocabulary/activity.ts";
import { commentsFor, ListedComment, listed } from "./comments.ts";
import { conversationsOf } from "./conversations.ts";

/** The unread come first, so any beyond these appear as those are read. */
export const MOST_IN_INBOX = 500;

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

/** An item for each conversation in which someone else has written: the unread first, then the newest. */
export async function inboxOf(db: Queries, viewer: Viewer): Promise<InboxItem[]> {
  const rows = await commentsFor(db, viewer.id)
    .innerJoin("athletes", "athletes.id", "athleteId")
    .select("athletes.name as athleteName")
    .where("entry.personId", "=", viewer.id)
    .where("athleteId", "in", athletesSeenBy(db, viewer))
    .orderBy((eb) => eb("readAt", "is not", null))
    .orderBy("comments.id", "desc")
    .limit(MOST_IN_INBOX)
    .execute();
  if (rows.length === 0) return [];
  const conversations = await conversationsOf(db, rows);
  const activityIds = [...conversations.values()].flatMap(({ activityId }) => activityId ?? []);
  const activities = new Map((await activitiesById(db, activityIds)).map((activity) => [activity.id, activity]));
  const planIds = rows.map(({ planId }) => planId ?? "");
  const plans = new Map((await plansWhere(db, (eb) => eb("id", "in", planIds))).map((plan) => [plan.id, plan]));

  const items = new Map<string, InboxItem>();
  for (const row of rows) {
    const activity = activities.get(conversations.get(row.id)?.activityId ?? "") ?? null;
    const plan = activity ? null : (plans.get(row.planId ?? "") ?? null);
    const topic = activity ?? plan;
    if (!topic || activity?.deleted) continue;
    const [{ athleteId, athleteName }, latest] = [row, listed(row)];
    const item = items.get(topic.id) ?? { athleteId, athleteName, activity, plan, latest, unreadIds: [] };
    if (latest.unread) item.unreadIds.push(row.id);
    items.set(topic.id, item);
  }
  return [...items.values()];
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
