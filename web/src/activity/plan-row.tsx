import { UnstyledButton } from "@mantine/core";
import { type ReactNode, useState } from "react";
import { useTranslation } from "react-i18next";
import { UnreadMark } from "../comments/unread.tsx";
import { useFormat } from "../format/use-format.ts";
import { SendingMark } from "../sending/plan-sending.tsx";
import { ComplianceBadge } from "../ui/badges.tsx";
import { Note, Row } from "../ui/layout.tsx";
import { PlanEditor } from "../ui/lazy-plan-editor.tsx";
import type { Plan } from "../ui/plan-editor.tsx";
import { planTargets } from "../ui/plan-targets.ts";
import { SportIcon } from "../ui/sport-icon.tsx";
import css from "./activity.module.css";

/** An item of `<Rows>`, which opens the plan's editor. */
export function PlanRow({ plan, children }: { plan: Plan; children?: ReactNode }): ReactNode {
  const { t } = useTranslation();
  const format = useFormat();
  const [editing, setEditing] = useState(false);
  const { sport } = plan;
  return (
    <Row
      icon={<SportIcon sport={sport} />}
      title={
        <UnstyledButton className={css.planName} aria-haspopup="dialog" onClick={() => setEditing(true)}>
          {plan.name ?? t(`sport.${sport}`)}
        </UnstyledButton>
      }
      actions={
        <>
          <UnreadMark on={plan.id} />
          <ComplianceBadge status={plan.status} />
        </>
      }
    >
      <Note>{planTargets(plan, format).join(" · ")}</Note>
      {plan.workout && <p className={css.prose}>{plan.workout}</p>}
      {plan.missing.length > 0 && !plan.link && <Note>{t("plan.missing")}</Note>}
      {plan.notes && <p className={css.prose}>{plan.notes}</p>}
      <SendingMark plan={plan} />
      {children}
      {editing && <PlanEditor target={plan} onClose={() => setEditing(false)} />}
    </Row>
  );
}
