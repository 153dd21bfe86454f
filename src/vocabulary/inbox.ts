/** The most comments that one page of the inbox is made from, or that one request marks as read. */
export const COMMENTS_AT_ONCE = 500;

interface Item {
  activity: { id: string } | null;
  plan: { id: string } | null;
  unreadIds: string[];
}

/** The first item of each conversation, with the unread comments of all its items. */
export function oneEach<One extends Item>(items: One[]): One[] {
  const firsts = new Map<string | undefined, One>();
  for (const item of items) {
    const topicId = (item.activity ?? item.plan)?.id;
    const first = firsts.get(topicId) ?? { ...item, unreadIds: [] };
    first.unreadIds.push(...item.unreadIds);
    firsts.set(topicId, first);
  }
  return [...firsts.values()];
}
