import { type ReactNode, useState } from "react";
import { useTranslation } from "react-i18next";
import type { Activity } from "../ui/activity-row.tsx";
import { Columns } from "../ui/layout.tsx";
import css from "./activity.module.css";
import { Journeys } from "./journey.tsx";
import { Recordings } from "./recordings.tsx";

/** Folded away, unless it explains why something is missing from the page. */
export function Provenance({ activity }: { activity: Activity }): ReactNode {
  const { t } = useTranslation("activity");
  const [open, setOpen] = useState(activity.recordings.some((one) => one.counts && (one.damaged || one.fileMissing)));
  return (
    <details className={css.provenance} open={open} onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary>{t("provenance", { count: activity.recordings.length })}</summary>
      {open && (
        <Columns>
          <Recordings activity={activity} />
          <Journeys activityId={activity.id} />
        </Columns>
      )}
    </details>
  );
}
