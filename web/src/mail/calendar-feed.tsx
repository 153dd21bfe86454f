import { Button, Checkbox, Group, Stack } from "@mantine/core";
import { type ReactNode, useState } from "react";
import { useTranslation } from "react-i18next";
import { api } from "../api/api.ts";
import { useAction, useAll } from "../api/queries.ts";
import { useFormat } from "../format/use-format.ts";
import { preferences } from "../preferences.ts";
import { CopyField } from "../ui/copy-field.tsx";
import { Confirm } from "../ui/dialog.tsx";
import { Note, Panel, Row, Rows } from "../ui/layout.tsx";
import { Loaded } from "../ui/states.tsx";
import { toastError } from "../ui/toast.tsx";

export function CalendarFeed({ athleteId: id }: { athleteId: string }): ReactNode {
  const { t } = useTranslation("mail");
  const format = useFormat();
  const feeds = useAll("GET /v1/athletes/{id}/calendar-feeds", { params: { id } });
  const [revoking, setRevoking] = useState<string | null>(null);
  const own = feeds.data?.find((feed) => feed.own);
  const others = feeds.data?.filter((feed) => !feed.own) ?? [];
  const scope = (notes: boolean): string => t(notes ? "feed.withNotes" : "feed.withoutNotes");
  const revoke = (feedId: string): ReactNode => (
    <Button variant="default" onClick={() => setRevoking(feedId)}>
      {t("feed.revoke")}
    </Button>
  );
  return (
    <Panel title={t("feed.title")} note={t("feed.note")}>
      <Loaded query={feeds}>
        {() => (
          <Stack gap="sm">
            {own?.url ? (
              <>
                <CopyField label={t("feed.address")} value={own.url} />
                <Note>{`${t("feed.how")} ${scope(own.notes)}`}</Note>
                <Group gap="xs">
                  <Button component="a" variant="light" href={own.url.replace(/^https?/, "webcal")}>
                    {t("feed.open")}
                  </Button>
                  {revoke(own.id)}
                </Group>
              </>
            ) : (
              <NewFeed id={id} />
            )}
            {others.length > 0 && (
              <Rows>
                {others.map(({ id: feedId, madeBy, notes, createdAt }) => (
                  <Row
                    key={feedId}
                    title={madeBy ? t("feed.madeBy", { name: madeBy }) : t("feed.madeByApp")}
                    actions={revoke(feedId)}
                  >
                    <Note>{`${format.moment(createdAt)} · ${scope(notes)}`}</Note>
                  </Row>
                ))}
              </Rows>
            )}
          </Stack>
        )}
      </Loaded>
      {revoking && (
        <Confirm
          title={t("feed.address")}
          action={t("feed.revoke")}
          onConfirm={() =>
            api.call("DELETE /v1/athletes/{id}/calendar-feeds/{feedId}", { params: { id, feedId: revoking } })
          }
          onClose={() => setRevoking(null)}
        >
          {t("feed.revokeWarning")}
        </Confirm>
      )}
    </Panel>
  );
}

function NewFeed({ id }: { id: string }): ReactNode {
  const { t } = useTranslation("mail");
  const [notes, setNotes] = useState(false);
  const make = useAction(
    () =>
      api.call("POST /v1/athletes/{id}/calendar-feeds", {
        params: { id },
        body: { notes, language: preferences().language },
      }),
    { onError: toastError },
  );
  return (
    <>
      <Checkbox
        label={t("feed.notes")}
        description={t("feed.notesNote")}
        checked={notes}
        onChange={(event) => setNotes(event.currentTarget.checked)}
      />
      <Button variant="light" w="fit-content" loading={make.isPending} onClick={() => make.mutate()}>
        {t("feed.make")}
      </Button>
    </>
  );
}
