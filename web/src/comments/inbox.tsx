import { Button } from "@mantine/core";
import { Link } from "@tanstack/react-router";
import type { ReactNode } from "react";
import { useTranslation } from "react-i18next";
import { COMMENTS_AT_ONCE } from "../../../src/vocabulary/inbox.ts";
import { api } from "../api/api.ts";
import { useAction } from "../api/queries.ts";
import { useMe } from "../api/session.ts";
import { useFormat } from "../format/use-format.ts";
import { Initials, Note, Panel, Row } from "../ui/layout.tsx";
import { FirstFew } from "../ui/states.tsx";
import { toastError } from "../ui/toast.tsx";
import css from "./comments.module.css";
import { type InboxItem, UnreadMark, useInbox } from "./unread.tsx";

/** What others have written to the reader, about one athlete or about all. It takes no room while it is empty. */
export function Inbox({ athleteId }: { athleteId?: string }): ReactNode {
  const { t } = useTranslation("comments");
  const items = useInbox().filter((item) => athleteId === undefined || item.athleteId === athleteId);
  const commentIds = items.flatMap(({ unreadIds }) => unreadIds);
  const readAll = useAction(() => markRead(commentIds), { onError: toastError });
  if (items.length === 0) return null;
  const actions = (
    <>
      {commentIds.length > 0 && (
        <Button variant="subtle" size="compact-sm" loading={readAll.isPending} onClick={() => readAll.mutate()}>
          {t("inbox.readAll")}
        </Button>
      )}
      <Link to="/account">{t("inbox.notify")}</Link>
    </>
  );
  const unread = items.filter(({ unreadIds }) => unreadIds.length > 0).length;
  const few = Math.min(Math.max(unread, 1), 4);
  return (
    <Panel title={t("inbox.title")} actions={actions}>
      <FirstFew key={few} of={items} few={few}>
        {(item) => <Item key={item.latest.id} {...item} />}
      </FirstFew>
    </Panel>
  );
}

async function markRead(ids: string[]): Promise<void> {
  for (let from = 0; from < ids.length; from += COMMENTS_AT_ONCE) {
    await api.call("POST /v1/me/inbox/read", { body: { commentIds: ids.slice(from, from + COMMENTS_AT_ONCE) } });
  }
}

function Item({ athleteId, athleteName, activity, plan, latest }: InboxItem): ReactNode {
  const { t } = useTranslation(["comments", "ui"]);
  const format = useFormat();
  const own = useMe().athleteId === athleteId;
  const topic = activity ?? plan;
  if (!topic) return null;
  const title = [latest.authorName, own || athleteName === latest.authorName ? [] : athleteName];
  const facts = [
    "localDate" in topic ? format.day(topic.localDate) : t("inbox.planned", { date: format.day(topic.date) }),
    activity?.rpe ? t("inbox.effort", { rpe: format.number(activity.rpe) }) : [],
    format.ago(latest.createdAt),
  ];
  return (
    <Row
      icon={<Initials name={latest.authorName} />}
      title={
        <Link
          to={activity ? `/activities/${topic.id}` : `/plans/${topic.id}`}
          hash="comments"
          hashScrollIntoView={false}
        >
          {[...title.flat(), topic.name ?? t(`ui:sport.${topic.sport}`)].join(" · ")}
        </Link>
      }
      actions={latest.unread && <UnreadMark on={topic.id} />}
    >
      <p className={css.excerpt} data-unread={latest.unread}>
        {latest.text}
      </p>
      <Note>{facts.flat().join(" · ")}</Note>
    </Row>
  );
}
