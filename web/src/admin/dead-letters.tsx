import { Button, Text } from "@mantine/core";
import { IconCircleCheck, IconRefresh } from "@tabler/icons-react";
import { type ReactNode, useState } from "react";
import { useTranslation } from "react-i18next";
import { causeSentence } from "../activity/causes.ts";
import { sourceName } from "../activity/measures.ts";
import { Particulars } from "../activity/particulars.tsx";
import { api, type ItemOf, problemOf } from "../api/api.ts";
import { useAction, useAll, usePages } from "../api/queries.ts";
import { useFormat } from "../format/use-format.ts";
import { Badge } from "../ui/badges.tsx";
import { Confirm } from "../ui/dialog.tsx";
import { Note, Page, Panel, Row, Rows } from "../ui/layout.tsx";
import { Empty, Loaded, More } from "../ui/states.tsx";
import { toast, toastError } from "../ui/toast.tsx";
import { WATCHING } from "./watching.ts";

type DeadLetter = ItemOf<"GET /v1/dead-letters">;

/** Oldest first, which keeps each athlete's in order. One that is no longer there has replayed by itself. */
async function replayAll(letters: DeadLetter[]): Promise<void> {
  for (const { id } of letters.toReversed()) {
    await api.call("POST /v1/dead-letters/{id}/replay", { params: { id } }).catch((error: unknown) => {
      if (problemOf(error)?.status !== 404) throw error;
    });
  }
}

export default function DeadLetters(): ReactNode {
  const { t } = useTranslation(["admin", "activity"]);
  const format = useFormat();
  const letters = usePages("GET /v1/dead-letters", { query: { limit: 50 } }, WATCHING);
  const names = new Map(useAll("GET /v1/profiles").data?.map(({ id, name }) => [id, name]));
  const replay = useAction(replayAll, {
    onError: toastError,
    onDone: (_, { length: count }) => toast(t("dead.replayed", { count })),
  });
  const shown = letters.data ?? [];
  const [dismissing, setDismissing] = useState<string | null>(null);

  function about({ athleteId, subject }: DeadLetter): string {
    const [source] = subject?.split(":") ?? [];
    const what = source ? t("dead.workout", { source: sourceName(source) }) : t("dead.otherWork");
    return [names.get(athleteId ?? ""), what].filter(Boolean).join(" · ");
  }

  const all = shown.length > 1 && (
    <Button leftSection={<IconRefresh size={17} />} loading={replay.isPending} onClick={() => replay.mutate(shown)}>
      {t("dead.replayShown", { count: shown.length })}
    </Button>
  );
  return (
    <Page title={t("dead.title")} lead={t("dead.lead")} actions={all}>
      <Panel>
        <Loaded query={letters} empty={<Empty icon={IconCircleCheck} title={t("dead.none")} />}>
          {(items) => (
            <Rows>
              {items.map((letter) => (
                <Row
                  key={letter.id}
                  title={causeSentence(letter.causeCode)}
                  actions={
                    <>
                      {letter.replaysAt && (
                        <Badge tone="info">{t("dead.replaysItself", { when: format.ago(letter.replaysAt) })}</Badge>
                      )}
                      <Button variant="default" disabled={replay.isPending} onClick={() => replay.mutate([letter])}>
                        {t("dead.replay")}
                      </Button>
                      <Button variant="subtle" onClick={() => setDismissing(letter.id)}>
                        {t("dead.dismiss")}
                      </Button>
                    </>
                  }
                >
                  <Text size="sm">{about(letter)}</Text>
                  <Note>
                    {t("dead.story", {
                      count: letter.attempts,
                      when: format.moment(letter.diedAt),
                    })}
                  </Note>
                  <Particulars lines={[letter.cause, [letter.kind, letter.subject].join(" ")]} />
                </Row>
              ))}
            </Rows>
          )}
        </Loaded>
        <More of={letters} />
      </Panel>
      {dismissing && (
        <Confirm
          title={t("dead.dismissTitle")}
          action={t("dead.dismiss")}
          onConfirm={() => api.call("DELETE /v1/dead-letters/{id}", { params: { id: dismissing } })}
          onClose={() => setDismissing(null)}
        >
          {t("dead.dismissNote")}
        </Confirm>
      )}
    </Page>
  );
}
