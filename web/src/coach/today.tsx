import { Stack } from "@mantine/core";
import { useForceUpdate, useInterval } from "@mantine/hooks";
import { IconCircleCheck } from "@tabler/icons-react";
import { Link } from "@tanstack/react-router";
import type { ReactNode } from "react";
import { useTranslation } from "react-i18next";
import type { ItemOf } from "../api/api.ts";
import { useAll } from "../api/queries.ts";
import { Inbox } from "../comments/inbox.tsx";
import { useInbox } from "../comments/unread.tsx";
import { today } from "../format/days.ts";
import { useFormat } from "../format/use-format.ts";
import { ComplianceBadge } from "../ui/badges.tsx";
import { Initials, Meter, Note, Page, Panel, Row } from "../ui/layout.tsx";
import type { Plan } from "../ui/plan-editor.tsx";
import { planTargets } from "../ui/plan-targets.ts";
import { SportIcon } from "../ui/sport-icon.tsx";
import { Empty, FirstFew, Loaded } from "../ui/states.tsx";
import { Feed } from "./feed.tsx";
import { NoAthletes } from "./no-athletes.tsx";
import { Reasons } from "./reasons.tsx";
import css from "./today.module.css";

export default function Today(): ReactNode {
  const { t } = useTranslation("coach");
  const format = useFormat();
  // The page is often left open overnight.
  useInterval(useForceUpdate(), 30_000, { autoInvoke: true });
  const date = today();
  const athletes = useAll("GET /v1/athletes");
  // Silence and missed workouts come with time passing, which is no event.
  const attention = useAll("GET /v1/attention", {}, { everyMs: 300_000 });
  // Each athlete has a midnight of their own, which moves when they travel.
  const plans = useAll("GET /v1/plans", { query: { today: true } }, { everyMs: 60_000 });
  const names = new Map(athletes.data?.map(({ id, name }) => [id, name]));
  const count = attention.data?.length;
  const hasUnread = useInbox().some(({ unreadIds }) => unreadIds.length > 0);

  return (
    <Page
      title={t("today.title")}
      eyebrow={format.day(date, "long")}
      lead={
        names.size > 0 &&
        count !== undefined &&
        (count > 0 || !hasUnread) &&
        t(count ? "today.summary" : "today.allWell", { count, total: names.size })
      }
    >
      <Inbox />
      <Loaded query={athletes} empty={<NoAthletes />}>
        {() => (
          <div className={css.today}>
            <Panel title={t("today.attention")}>
              <Loaded
                query={attention}
                empty={
                  <Empty icon={IconCircleCheck} title={t("today.noAttention")}>
                    {t("today.noAttentionNote")}
                  </Empty>
                }
              >
                {(entries) => (
                  <FirstFew of={entries}>{(entry) => <Attention key={entry.athleteId} {...entry} />}</FirstFew>
                )}
              </Loaded>
            </Panel>
            <Feed names={names} />
            <Panel title={t("today.planned")} actions={<Link to="/planner">{t("today.openPlanner")}</Link>}>
              <Loaded query={plans} empty={<Note>{t("today.nothingPlanned")}</Note>}>
                {(items) => <Planned plans={items} names={names} />}
              </Loaded>
            </Panel>
          </div>
        )}
      </Loaded>
    </Page>
  );
}

function Attention({ athleteId, name, reasons }: ItemOf<"GET /v1/attention">): ReactNode {
  return (
    <Row icon={<Initials name={name} />} title={<Link to={`/athletes/${athleteId}`}>{name}</Link>}>
      <Reasons reasons={reasons} />
    </Row>
  );
}

function Planned({ plans, names }: { plans: Plan[]; names: Map<string, string> }): ReactNode {
  const { t } = useTranslation(["coach", "ui"]);
  const format = useFormat();
  const done = plans.filter(({ link }) => link);
  return (
    <>
      <Stack gap={6} mb="xs">
        <Note>{t("today.progress", { done: done.length, planned: plans.length })}</Note>
        <Meter share={done.length / plans.length} />
      </Stack>
      <FirstFew of={[...plans.filter(({ link }) => !link), ...done]}>
        {(plan) => (
          <Row
            key={plan.id}
            icon={<SportIcon sport={plan.sport} />}
            title={
              <Link to={plan.link ? `/activities/${plan.link.activityId}` : `/athletes/${plan.athleteId}`}>
                {names.get(plan.athleteId)}
              </Link>
            }
            actions={plan.status !== "planned" && <ComplianceBadge status={plan.status} />}
          >
            <Note>{[plan.name ?? t(`ui:sport.${plan.sport}`), ...planTargets(plan, format)].join(" · ")}</Note>
          </Row>
        )}
      </FirstFew>
    </>
  );
}
