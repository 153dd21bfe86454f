import { Link } from "@tanstack/react-router";
import type { ReactNode } from "react";
import { useTranslation } from "react-i18next";
import { useApi } from "../../api/queries.ts";
import { useFormat } from "../../format/use-format.ts";
import { isInDoubt, RatioBadge, RiskBadge } from "../../ui/badges.tsx";
import { Credits } from "../../ui/credits.tsx";
import { Figure, Figures, Note, Panel } from "../../ui/layout.tsx";
import { Loaded } from "../../ui/states.tsx";
import css from "../athlete.module.css";
import { useAthlete } from "../athlete-page.tsx";
import { caveat, type TrainingDay } from "./caveat.ts";

/** Today's figures, at a glance. */
export function Status(): ReactNode {
  const { t } = useTranslation(["athlete", "ui"]);
  const format = useFormat();
  const { params, today, pathTo } = useAthlete();
  const training = useApi("GET /v1/athletes/{id}/training", { params, query: { from: today, to: today } });
  const noted = (badge: ReactNode, why: string | null): ReactNode => (
    <>
      {badge}
      <div>{why}</div>
    </>
  );
  return (
    <Loaded query={training}>
      {({ items: [day], attribution }) =>
        day && (
          <>
            <FormCard day={day} />
            <Panel title={t("status.patterns")} actions={<Link to={pathTo("fitness")}>{t("status.why")}</Link>}>
              <Figures>
                <Figure
                  label={t("ui:figure.ratio")}
                  value={format.number(day.acwr, 2)}
                  note={noted(<RatioBadge day={day} />, caveat(day, "acwr"))}
                />
                <Figure
                  label={t("risk.short")}
                  value={format.number(day.injuryRisk.score)}
                  note={noted(<RiskBadge day={day} />, caveat(day, "injuryRisk"))}
                />
              </Figures>
              <div style={{ marginTop: 12 }}>
                <Note>{t("risk.note")}</Note>
                <Credits of={attribution} />
              </div>
            </Panel>
          </>
        )
      }
    </Loaded>
  );
}

export function FormCard({ day }: { day: TrainingDay }): ReactNode {
  const { t } = useTranslation(["athlete", "ui"]);
  const format = useFormat();
  const inDoubt = isInDoubt(day, "status");
  const status = inDoubt ? null : day.status;
  const isRough = day.provisional && day.fitness !== null;
  const doubt = [isRough && `* ${t("status.provisional")}`, status && caveat(day, "form")].filter(Boolean).join(" ");
  return (
    <section className={css.status} aria-label={t("ui:figure.form")}>
      <div>
        <h2>{status ? t(`status.headline.${status}`) : t(inDoubt ? "ui:daysMissing" : "status.unknown")}</h2>
        <p>{status ? t(`status.meaning.${status}`) : caveat(day, "status")}</p>
      </div>
      <dl>
        {(["fitness", "fatigue", "form"] as const).map((figure) => (
          <div key={figure}>
            <dt>{t(`ui:figure.${figure}`)}</dt>
            <dd>
              {figure === "form" ? format.signed(day.form) : format.number(day[figure])}
              {isRough && "*"}
            </dd>
          </div>
        ))}
      </dl>
      {doubt && (
        <p>
          <small>{doubt}</small>
        </p>
      )}
    </section>
  );
}
