import type { ReactNode } from "react";
import { useTranslation } from "react-i18next";
import { PlanRow } from "../../activity/plan-row.tsx";
import { ActivityRow } from "../../ui/activity-row.tsx";
import { ComplianceBadge } from "../../ui/badges.tsx";
import { Note, Rows } from "../../ui/layout.tsx";
import type { Day } from "./days.ts";

export function Agenda({ day: { activities, open, isUnknown }, empty }: { day: Day; empty: string }): ReactNode {
  const { t } = useTranslation("athlete");
  if (activities.length + open.length === 0) return <Note>{isUnknown ? t("unknown.empty") : empty}</Note>;
  return (
    <Rows>
      {activities.map(({ plans, ...activity }) => (
        <ActivityRow key={activity.id} activity={{ ...activity, name: activity.name ?? plans[0]?.name ?? null }}>
          {plans.map(({ id, status }) => (
            <ComplianceBadge key={id} status={status} />
          ))}
        </ActivityRow>
      ))}
      {open.map((plan) => (
        <PlanRow key={plan.id} plan={plan} />
      ))}
    </Rows>
  );
}
