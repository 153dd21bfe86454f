import type { ReactNode } from "react";
import { useTranslation } from "react-i18next";
import { COMPLIANCE } from "../../ui/badges.tsx";
import { Credits } from "../../ui/credits.tsx";
import type { Plan } from "../../ui/plan-editor.tsx";
import { toneStyle } from "../../ui/tone.ts";
import css from "./calendar.module.css";
import type { Day } from "./days.ts";

/** So that colour never stands alone. */
const SIGNS: Record<Plan["status"], string> = {
  planned: "○",
  onTarget: "✓",
  done: "✓",
  under: "↓",
  over: "↑",
  farOff: "!",
  missed: "×",
  away: "»",
  cannotSync: "?",
  nothingUploaded: "–",
};

export function StatusSign({ status }: Pick<Plan, "status">): ReactNode {
  const name = useTranslation().t(`compliance.${status}`);
  return (
    <i className={css.sign} style={toneStyle(COMPLIANCE[status])} role="img" aria-label={name} title={name}>
      {SIGNS[status]}
    </i>
  );
}

/** Spells out the signs that are in view, and credits the providers. */
export function Key({ days, children }: { days: Day[]; children?: ReactNode }): ReactNode {
  const { t } = useTranslation();
  const recordings = days.flatMap(({ activities }) => activities.flatMap((activity) => activity.recordings));
  const statuses = new Set(days.flatMap(({ plans }) => plans.map(({ status }) => status)));
  return (
    <div className={css.key}>
      {[...statuses].map((status) => (
        <span key={status}>
          <span aria-hidden>
            <StatusSign status={status} />
          </span>{" "}
          {t(`compliance.${status}`)}
        </span>
      ))}
      {children}
      <Credits of={recordings.flatMap(({ attribution }) => attribution ?? [])} />
    </div>
  );
}
