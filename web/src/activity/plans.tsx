import { Button } from "@mantine/core";
import { type ReactNode, useState } from "react";
import { useTranslation } from "react-i18next";
import { api } from "../api/api.ts";
import { useAction, useAll } from "../api/queries.ts";
import { addDays } from "../format/days.ts";
import { useFormat } from "../format/use-format.ts";
import type { Activity } from "../ui/activity-row.tsx";
import { Note, Panel, Rows } from "../ui/layout.tsx";
import { Loaded } from "../ui/states.tsx";
import { toastError } from "../ui/toast.tsx";
import { Choose } from "./choose.tsx";
import { PlanRow } from "./plan-row.tsx";

/** `children` go first: they say how the workout went. */
export function LinkedPlans({ activity, children }: { activity: Activity; children: ReactNode }): ReactNode {
  const { t } = useTranslation(["activity", "ui"]);
  const format = useFormat();
  const plans = useAll("GET /v1/activities/{id}/plans", { params: { id: activity.id } });
  const [linking, setLinking] = useState(false);
  const unlink = useAction((id: string) => api.call("DELETE /v1/plans/{id}/link", { params: { id } }), {
    onError: toastError,
  });
  const hasRoom = plans.data && plans.data.length < new Set(activity.legs.map(({ sport }) => sport)).size;
  const link = hasRoom && (
    <Button variant="light" size="compact-sm" onClick={() => setLinking(true)}>
      {t("plan.link")}
    </Button>
  );
  return (
    <Panel title={t("plan.title")} actions={link}>
      {children}
      <Loaded query={plans} empty={<Note>{t("plan.none")}</Note>}>
        {(items) => (
          <Rows>
            {items.map((plan) => (
              <PlanRow key={plan.id} plan={plan}>
                <Note>
                  {plan.link?.target &&
                    !plan.link.reps &&
                    t(`plan.share.${plan.link.target}`, { share: format.percent(plan.link.ratio) })}{" "}
                  {plan.link?.manual && t("plan.manual", { date: format.day(plan.date) })}
                </Note>
                <Button
                  variant="subtle"
                  size="compact-sm"
                  ml={-8}
                  loading={unlink.isPending}
                  onClick={() => unlink.mutate(plan.id)}
                >
                  {t("ui:plan.unlink")}
                </Button>
              </PlanRow>
            ))}
          </Rows>
        )}
      </Loaded>
      {linking && <LinkPlan activity={activity} onClose={() => setLinking(false)} />}
    </Panel>
  );
}

function LinkPlan({ activity, onClose }: { activity: Activity; onClose(): void }): ReactNode {
  const { t } = useTranslation(["activity", "ui"]);
  const format = useFormat();
  const { id: activityId, athleteId, localDate } = activity;
  const query = { from: addDays(localDate, -7), to: addDays(localDate, 7) };
  const near = useAll("GET /v1/athletes/{id}/plans", { params: { id: athleteId }, query });
  return (
    <Choose
      title={t("plan.link")}
      note={t("plan.linkNote")}
      none={t("plan.noneNear")}
      action={t("plan.linkAction")}
      query={{ ...near, data: near.data?.filter(({ link }) => link?.activityId !== activityId) }}
      describe={({ name, sport, date, status }) => ({
        label: name ?? t(`ui:sport.${sport}`),
        description: [format.day(date), t(`ui:sport.${sport}`), t(`ui:compliance.${status}`)].join(" · "),
      })}
      onChoose={(id) => api.call("PUT /v1/plans/{id}/link", { params: { id }, body: { activityId } })}
      onClose={onClose}
    />
  );
}
