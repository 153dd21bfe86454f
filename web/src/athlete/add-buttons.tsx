import { Button } from "@mantine/core";
import { IconCalendarPlus, IconPlus } from "@tabler/icons-react";
import { lazy, type ReactNode, Suspense, useState } from "react";
import { useTranslation } from "react-i18next";
import { PlanEditor } from "../ui/lazy-plan-editor.tsx";
import { useAthlete } from "./athlete-page.tsx";

export const ActivityEditor = lazy(async () => ({ default: (await import("../activity/editor.tsx")).ActivityEditor }));

export function AddWorkout(): ReactNode {
  const { t } = useTranslation("activity");
  const { id, timeZone } = useAthlete();
  const [open, setOpen] = useState(false);
  return (
    <>
      <Button variant="default" leftSection={<IconPlus size={16} />} onClick={() => setOpen(true)}>
        {t("editor.add")}
      </Button>
      <Suspense>
        {open && <ActivityEditor target={{ athleteId: id, timeZone }} onClose={() => setOpen(false)} />}
      </Suspense>
    </>
  );
}

export function AddPlan({ date }: { date: string }): ReactNode {
  const { t } = useTranslation("athlete");
  const { id } = useAthlete();
  const [open, setOpen] = useState(false);
  return (
    <>
      <Button variant="default" leftSection={<IconCalendarPlus size={16} />} onClick={() => setOpen(true)}>
        {t("calendar.plan")}
      </Button>
      {open && <PlanEditor target={{ athleteIds: [id], date }} onClose={() => setOpen(false)} />}
    </>
  );
}
