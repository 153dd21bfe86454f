import { Stack } from "@mantine/core";
import type { ReactNode } from "react";
import { useTranslation } from "react-i18next";
import { Particulars } from "../activity/particulars.tsx";
import type { ReplyOf } from "../api/api.ts";
import { useFormat } from "../format/use-format.ts";
import { Meter, Note, Panel } from "../ui/layout.tsx";
import { Notice } from "../ui/states.tsx";

type Status = ReplyOf<"GET /v1/status">;

export function OwnTroubles({ troubles }: Pick<Status, "troubles">): ReactNode {
  const { t } = useTranslation("admin");
  const format = useFormat();
  return troubles.map(({ kind, about, since, note }) => (
    <Notice key={`${kind} ${about}`} tone="bad">
      {t(`trouble.${kind}`, { name: about, when: format.moment(since) })}
      <Particulars lines={[note]} />
    </Notice>
  ));
}

export function Reprocessing({ reprocessing }: Pick<Status, "reprocessing">): ReactNode {
  const { t } = useTranslation("admin");
  const format = useFormat();
  if (!reprocessing) return null;
  const { left, total } = reprocessing;
  return (
    <Panel title={t("reprocessing.title")} note={t("reprocessing.note")}>
      <Stack gap={6}>
        <Meter share={1 - left / total} />
        <Note>{t("reprocessing.progress", { done: format.number(total - left), total: format.number(total) })}</Note>
      </Stack>
    </Panel>
  );
}
