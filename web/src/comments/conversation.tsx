import { Button, Textarea } from "@mantine/core";
import { useDocumentVisibility, useIntersection } from "@mantine/hooks";
import { useLocation } from "@tanstack/react-router";
import { type ReactNode, useEffect, useRef, useState } from "react";
import { useTranslation } from "react-i18next";
import { api, type ItemOf } from "../api/api.ts";
import { useAll } from "../api/queries.ts";
import { useMe } from "../api/session.ts";
import { useFormat } from "../format/use-format.ts";
import { Badge } from "../ui/badges.tsx";
import { Confirm } from "../ui/dialog.tsx";
import { Form, useForm } from "../ui/form.tsx";
import { Initials, Note, Panel, Row, Rows } from "../ui/layout.tsx";
import { Loaded } from "../ui/states.tsx";
import css from "./comments.module.css";

type Comment = ItemOf<"GET /v1/activities/{id}/comments">;

interface Topic {
  on: "activities" | "plans";
  id: string;
}

export function Comments(topic: Topic): ReactNode {
  const { t } = useTranslation("comments");
  const panel = useRef<HTMLDivElement>(null);
  const isWanted = useLocation({ select: ({ hash }) => hash === "comments" });
  useEffect(() => (isWanted && panel.current ? keepInView(panel.current) : undefined), [isWanted]);
  return (
    <div ref={panel}>
      <Panel title={t("title")} note={t("note")}>
        <Conversation {...topic} />
      </Panel>
    </div>
  );
}

/** Charts above it load later and would push it away, so it is followed until the reader does anything. */
function keepInView(element: HTMLElement): () => void {
  const growth = new ResizeObserver(() => element.scrollIntoView({ block: "center" }));
  const over = new AbortController();
  over.signal.addEventListener("abort", () => growth.disconnect());
  for (const type of ["wheel", "pointerdown", "keydown"]) {
    window.addEventListener(type, () => over.abort(), { signal: over.signal, passive: true });
  }
  growth.observe(document.body);
  return () => over.abort();
}

export function Conversation({ on, id }: Topic): ReactNode {
  const { t } = useTranslation("comments");
  const params = { id };
  const comments = useAll(`GET /v1/${on}/{id}/comments`, { params });
  const [draft, setDraft] = useState("");
  const form = useForm(
    {},
    () => api.call(`POST /v1/${on}/{id}/comments`, { params, body: { text: draft } }).then(() => draft),
    // Only what was sent goes: more may have been typed meanwhile.
    (sent) => setDraft((now) => (now.startsWith(sent) ? now.slice(sent.length).trimStart() : now)),
  );
  return (
    <>
      <Loaded query={comments}>
        {(items) => (
          <Rows>
            {items.map((comment) => (
              <CommentRow
                key={comment.id}
                comment={comment}
                fromPlan={on === "activities" && comment.planId !== null}
              />
            ))}
          </Rows>
        )}
      </Loaded>
      <Form form={form} submit={t("send")}>
        <Textarea
          aria-label={t("write")}
          placeholder={t("write")}
          rows={2}
          required
          maxLength={4000}
          value={draft}
          onChange={(event) => setDraft(event.currentTarget.value)}
        />
      </Form>
    </>
  );
}

function CommentRow({ comment, fromPlan }: { comment: Comment; fromPlan: boolean }): ReactNode {
  const { t } = useTranslation(["comments", "ui"]);
  const format = useFormat();
  const me = useMe();
  const { id, authorId, authorName, text, createdAt, unread } = comment;
  const [deleting, setDeleting] = useState(false);
  // The mark stays until the page is left, although the comment is read by then.
  const [isNew] = useState(unread);
  const { ref, entry } = useIntersection();
  const isSeen = useDocumentVisibility() === "visible" && entry?.isIntersecting;
  useEffect(() => {
    // If this fails, the comment merely stays unread. The stream has every page read the inbox again.
    if (unread && isSeen) api.call("POST /v1/me/inbox/read", { body: { commentIds: [id] } }).catch(() => {});
  }, [unread, isSeen, id]);

  const remove = (
    <Button variant="subtle" color="red" size="compact-sm" onClick={() => setDeleting(true)}>
      {t("ui:action.delete")}
    </Button>
  );
  return (
    <Row
      icon={<Initials name={authorName} />}
      title={authorName}
      actions={authorId === me.id ? remove : isNew && <Badge tone="info">{t("new")}</Badge>}
    >
      <p className={css.text} ref={ref}>
        {text}
      </p>
      <Note>{[format.moment(createdAt), fromPlan ? t("onPlan") : []].flat().join(" · ")}</Note>
      {deleting && (
        <Confirm
          title={t("delete")}
          action={t("ui:action.delete")}
          onConfirm={() => api.call("DELETE /v1/comments/{id}", { params: { id } })}
          onClose={() => setDeleting(false)}
        >
          {t("deleteNote")}
        </Confirm>
      )}
    </Row>
  );
}
