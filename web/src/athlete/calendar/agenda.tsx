import { Stack } from "@mantine/core";
import type { ReactNode } from "react";
import { useTranslation } from "react-i18next";
import { PlanRow } from "../../activity/plan-row.tsx";
import { Entries } from "../../season/chips.tsx";
import { ActivityRow } from "../../ui/activity-row.tsx";
import { ComplianceBadge } from "../../ui/badges.tsx";
import { Note, Rows } from "../../ui/layout.tsx";
import { type Day, isBlank } from "./days.ts";

export function Agenda({ day, empty }: { day: Day; empty: string }): ReactNode {
  const { t } = useTranslation("athlete");
  const { activities, open, races, marks, isUnknown } = day;
  const hasWorkouts = activities.length + open.length > 0;
  return (
    <Stack gap={6}>
      <Entries races={races} marks={marks} />
      {hasWorkouts && <Workouts day={day} />}
      {!hasWorkouts && isUnknown && <Note>{t("unknown.empty")}</Note>}
      {isBlank(day) && <Note>{empty}</Note>}
    </Stack>
  );
}

function Workouts({ day: { activities, open } }: { day: Day }): ReactNode {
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
