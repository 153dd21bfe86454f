import { Link } from "@tanstack/react-router";
import type { ReactNode } from "react";
import { useTranslation } from "react-i18next";
import { useApi } from "../../api/queries.ts";
import { useFormat } from "../../format/use-format.ts";
import { isInDoubt } from "../../ui/badges.tsx";
import { Credits } from "../../ui/credits.tsx";
import { Loaded, Notice } from "../../ui/states.tsx";
import css from "../athlete.module.css";
import { useAthlete } from "../athlete-page.tsx";
import { caveat, type TrainingDay } from "./caveat.ts";

/** Today's figures, at a glance. The injury index speaks up only when it is raised. */
export function Status(): ReactNode {
  const { t } = useTranslation("athlete");
  const { params, today, pathTo } = useAthlete();
  const training = useApi("GET /v1/athletes/{id}/training", { params, query: { from: today, to: today } });
  return (
    <Loaded query={training}>
      {({ items: [day], attribution }) =>
        day && (
          <>
            <FormCard day={day} />
            {day.injuryRisk.band && day.injuryRisk.band !== "low" && (
              <Notice tone="warn">
                <b>{t("status.index", { score: day.injuryRisk.score ?? 0 })}.</b> {t("risk.note")}{" "}
                <Link to={pathTo("risk")}>{t("status.why")}</Link>
              </Notice>
            )}
            <Credits of={attribution} />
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
