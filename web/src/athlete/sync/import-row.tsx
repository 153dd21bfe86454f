import { Button, Group, Progress, Stack } from "@mantine/core";
import { Link } from "@tanstack/react-router";
import { type ReactNode, useState } from "react";
import { useTranslation } from "react-i18next";
import { Particulars } from "../../activity/particulars.tsx";
import type { ItemOf } from "../../api/api.ts";
import { usePages } from "../../api/queries.ts";
import { useFormat } from "../../format/use-format.ts";
import { Badge } from "../../ui/badges.tsx";
import { Dialog } from "../../ui/dialog.tsx";
import { Note, Row, Rows } from "../../ui/layout.tsx";
import { Loaded, More } from "../../ui/states.tsx";

type Import = ItemOf<"GET /v1/athletes/{id}/imports">;
type Result = keyof Import["counts"];

export function ImportRow({ item }: { item: Import }): ReactNode {
  const { t } = useTranslation("athlete");
  const format = useFormat();
  const [shown, setShown] = useState<Result | null>(null);
  const { state, counts } = item;
  const running = state !== "done" && state !== "failed";
  const isEmpty = state === "done" && item.files === counts.skipped;
  const tone = running ? "info" : state === "failed" ? "bad" : counts.failed || isEmpty ? "warn" : "good";
  return (
    <Row
      title={
        <Group justify="space-between" gap="xs">
          {item.name}
          <Badge tone={tone}>{t(`import.state.${state}`)}</Badge>
        </Group>
      }
    >
      <Stack gap={8}>
        <Note>{`${format.moment(item.createdAt)} · ${t("import.files", { count: item.files })}`}</Note>
        {running && <Progress value={item.progress * 100} aria-label={t("import.progress")} />}
        {state === "failed" && <p>{t("import.again")}</p>}
        {isEmpty && <p>{t("import.noWorkouts")}</p>}
        <Group gap={6}>
          {(Object.keys(counts) as Result[])
            .filter((result) => counts[result] > 0)
            .map((result) => (
              <Button
                key={result}
                variant={result === "failed" ? "light" : "default"}
                color={result === "failed" ? "red" : undefined}
                size="compact-sm"
                aria-haspopup="dialog"
                onClick={() => setShown(result)}
              >
                {`${t(`import.result.${result}`)}: ${format.number(counts[result])}`}
              </Button>
            ))}
        </Group>
      </Stack>
      {shown && <Files id={item.id} result={shown} onClose={() => setShown(null)} />}
    </Row>
  );
}

function Files({ id, result, onClose }: { id: string; result: Result; onClose(): void }): ReactNode {
  const { t } = useTranslation("athlete");
  const files = usePages("GET /v1/imports/{id}/files", { params: { id }, query: { result } });
  return (
    <Dialog title={t(`import.result.${result}`)} onClose={onClose} wide>
      <Loaded query={files} empty={<Note>{t("import.noFiles")}</Note>}>
        {(items) => (
          <Rows>
            {items.map(({ position, path, activityId, reason, cause }) => (
              <Row
                key={position}
                title={path}
                actions={activityId && <Link to={`/activities/${activityId}`}>{t("where.open")}</Link>}
              >
                {reason && <Note>{t(`import.reason.${reason}`)}</Note>}
                <Particulars lines={[cause]} />
              </Row>
            ))}
          </Rows>
        )}
      </Loaded>
      <More of={files} />
    </Dialog>
  );
}
