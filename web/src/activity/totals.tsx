import type { ReactNode } from "react";
import { useTranslation } from "react-i18next";
import { goesBySpeed } from "../format/format.ts";
import { useFormat } from "../format/use-format.ts";
import { type Activity, averageSpeed } from "../ui/activity-row.tsx";
import { Figure, Figures, Panel } from "../ui/layout.tsx";
import css from "./activity.module.css";
import { beats, watts } from "./measures.ts";

export function Totals({ activity }: { activity: Activity }): ReactNode {
  const { t } = useTranslation(["activity", "ui"]);
  const format = useFormat();
  const { sport, distanceM, activeS, elapsedS, ascentM, avgHr, maxHr, avgPowerW, weightedPowerW, loadMethod } =
    activity;
  const { movingS, descentM, avgCadence, calories } = activity;
  const speed = averageSpeed(activity);
  const stood = activeS !== null && movingS !== null && activeS - movingS >= 30;
  const onFoot = ["run", "walk", "hike"].includes(sport);
  const oneMethod = activity.legs.every((leg) => !leg.load || leg.loadMethod === loadMethod);
  const paused = activeS !== null && elapsedS !== null && elapsedS - activeS >= 30;
  const times = [
    ...(stood ? [t("totals.moving", { time: format.clock(movingS) })] : []),
    ...(paused ? [t("totals.elapsed", { time: format.clock(elapsedS) })] : []),
  ];
  return (
    <Panel>
      <div className={css.totals}>
        <Figures>
          {!!distanceM && (
            <Figure label={t("measure.distance")} value={<Measured text={format.distance(distanceM, sport)} />} />
          )}
          <Figure
            label={t("measure.time")}
            value={format.clock(activeS ?? elapsedS)}
            note={times.length > 0 && times.map((time) => <div key={time}>{time}</div>)}
          />
          {speed && (
            <Figure
              label={t(goesBySpeed(sport) ? "measure.speed" : "measure.pace")}
              value={<Measured text={format.pace(speed, sport)} />}
              note={sport === "swim" && stood && t("totals.swimming")}
            />
          )}
          {!!avgHr && (
            <Figure
              label={t("measure.heartRate")}
              value={<Measured text={beats(avgHr, format)} />}
              note={maxHr && t("totals.max", { value: beats(maxHr, format) })}
            />
          )}
          {!!avgPowerW && (
            <Figure
              label={t("measure.power")}
              value={<Measured text={watts(avgPowerW, format)} />}
              note={weightedPowerW && t("totals.weighted", { value: watts(weightedPowerW, format) })}
            />
          )}
          {!!(ascentM || descentM) && (
            <Figure
              label={t("measure.ascent")}
              value={<Measured text={format.height(ascentM ?? 0)} />}
              note={!!descentM && t("totals.descent", { value: format.height(descentM) })}
            />
          )}
          {!!avgCadence && (
            <Figure
              label={t("measure.cadence")}
              value={
                <Measured
                  text={`${format.number(avgCadence * (onFoot ? 2 : 1))}\u00a0${t(onFoot ? "unit.steps" : "unit.turns")}`}
                />
              }
            />
          )}
          {!!calories && (
            <Figure label={t("measure.calories")} value={<Measured text={`${format.number(calories)}\u00a0kcal`} />} />
          )}
          <Figure
            label={t("ui:figure.load")}
            value={format.number(activity.load)}
            note={loadMethod && oneMethod && t(`load.from.${loadMethod}`)}
          />
        </Figures>
      </div>
    </Panel>
  );
}

/** An amount, with its unit in smaller type. */
function Measured({ text }: { text: string }): ReactNode {
  const [amount, ...unit] = text.split("\u00a0");
  return (
    <>
      {amount}
      <small style={{ fontSize: "0.875rem", fontWeight: 500, letterSpacing: 0 }}>{`\u00a0${unit.join(" ")}`}</small>
    </>
  );
}
