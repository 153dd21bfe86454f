import type { ReactNode } from "react";
import { useTranslation } from "react-i18next";
import { repsLine } from "../../../src/vocabulary/reps-line.ts";
import { useApi } from "../api/queries.ts";
import { useFormat } from "../format/use-format.ts";
import { preferences } from "../preferences.ts";
import { Note } from "../ui/layout.tsx";
import { toneStyle } from "../ui/tone.ts";
import css from "./activity.module.css";
import { INTERVALS, MARKS, toneOf, valueText, verdictText } from "./intervals.ts";
import type { LegParams } from "./measures.ts";

/** The reps in a line, then each at a glance, then the sets. Nothing for a workout with no reps. */
export function Verdict({ params, sport }: { params: LegParams; sport: string }): ReactNode {
  const { t } = useTranslation("activity");
  const format = useFormat();
  const { items = [], reps, sets = [], stepsFrom, alignedBy } = useApi(INTERVALS, { params }).data ?? {};
  const work = items.filter(({ rep }) => rep);
  if (!reps && (stepsFrom || work.length === 0)) return null;
  return (
    <div className={css.verdict}>
      <p>{reps ? repsLine(reps, preferences().language) : t("reps.found", { count: work.length })}</p>
      {reps && alignedBy && (
        <ol>
          {work.map((item) => {
            const label = t("reps.mark", { rep: item.rep ?? 0, verdict: verdictText(item) ?? "" });
            return (
              <li key={item.rep} style={toneStyle(toneOf(item))} title={label}>
                <span role="img" aria-label={label}>
                  {item.verdict && MARKS[item.verdict]}
                </span>
              </li>
            );
          })}
        </ol>
      )}
      {sets.map(({ reps: members, measure, mean, fade }) => (
        <Note key={members[0]}>
          {t("reps.set", {
            first: Math.min(...members),
            last: Math.max(...members),
            mean: valueText(measure, mean, sport, format),
          })}{" "}
          {measure !== "heartRate" &&
            t(Math.abs(fade) < 0.005 ? "reps.even" : fade > 0 ? "reps.faded" : "reps.rose", {
              share: format.percent(Math.abs(fade)),
            })}
        </Note>
      ))}
      {stepsFrom === "file" && <Note>{t("reps.fromFile")}</Note>}
      {!alignedBy && <Note>{t("reps.unaligned")}</Note>}
    </div>
  );
}
