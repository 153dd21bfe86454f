import type { ReactNode } from "react";
import { useTranslation } from "react-i18next";
import { PlanVerdict } from "../ui/plan-verdict.tsx";
import { ActivityLink } from "./followed-run.tsx";
import css from "./panel.module.css";
import type { Loop } from "./state.ts";

export function WholeLoop({ loop, name }: { loop: Loop; name: string }): ReactNode {
  const { t } = useTranslation("demo");
  const { athleteId, workout, sending, link } = loop;
  const [watch] = sending;
  const stateOf = (isPassed: unknown): string => (isPassed ? "passed" : "ahead");
  return (
    <section>
      <h3>
        {t("loop.title")}
        {link && (
          <ActivityLink athleteId={athleteId} activityId={link.activityId} seat="coach">
            {t("loop.open")}
          </ActivityLink>
        )}
      </h3>
      <ol className={css.stops}>
        <li data-state="passed">
          {t("loop.typed")}
          <small>{workout}</small>
        </li>
        <li data-state={stateOf(link || watch?.state === "sent")}>
          {t("loop.sent", { provider: watch?.providerLabel ?? "" })}
        </li>
        <li data-state={stateOf(link)}>{t("loop.run", { name })}</li>
        <li data-state={stateOf(link?.reps)}>{t("loop.checked")}</li>
      </ol>
      <p role="status">{link?.reps && <PlanVerdict plan={loop} />}</p>
    </section>
  );
}
