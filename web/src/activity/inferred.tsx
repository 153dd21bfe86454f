import { Button, Group } from "@mantine/core";
import type { ReactNode } from "react";
import { useTranslation } from "react-i18next";
import { api } from "../api/api.ts";
import { useAction } from "../api/queries.ts";
import type { Activity } from "../ui/activity-row.tsx";
import { Notice } from "../ui/states.tsx";
import { toastError } from "../ui/toast.tsx";

/** Says that the sport is a guess, and lets a person settle it. */
export function Inferred({ activity, onChange }: { activity: Activity; onChange(): void }): ReactNode {
  const { t } = useTranslation("activity");
  const { id, sport, sportInferred, deleted } = activity;
  const confirm = useAction(
    (right: Exclude<typeof sport, "multisport">) =>
      api.call("PATCH /v1/activities/{id}", { params: { id }, body: { sport: right } }),
    { onError: toastError },
  );
  if (!sportInferred || deleted || sport === "multisport") return null;
  return (
    <Notice>
      {t("inferred.note")}
      <Group gap="xs" mt={6}>
        <Button variant="default" size="compact-sm" loading={confirm.isPending} onClick={() => confirm.mutate(sport)}>
          {t("inferred.confirm")}
        </Button>
        <Button variant="default" size="compact-sm" onClick={onChange}>
          {t("inferred.change")}
        </Button>
      </Group>
    </Notice>
  );
}
