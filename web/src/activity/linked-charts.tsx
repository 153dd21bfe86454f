import { type CSSProperties, type ReactNode, useId } from "react";
import { useTranslation } from "react-i18next";
import UPlot from "uplot";
import { UNKNOWN } from "../format/format.ts";
import type { Drawing, Line, Ribbon } from "./drawing.ts";
import css from "./linked-charts.module.css";
import { type ChartEvents, TrackChart } from "./track-chart.tsx";

interface LinkedChartsProps extends ChartEvents {
  drawing: Drawing;
  cursor: number | null;
}

/** Charts above each other with one cursor, which a pointer moves, or the slider for a finger or the keyboard. */
export function LinkedCharts({ drawing, cursor, onCursor, onSelect, onPick }: LinkedChartsProps): ReactNode {
  const { t } = useTranslation("activity");
  const syncKey = useId();
  const { xs, tracks, showX, now } = drawing;
  const at = cursor ?? now;
  const x = at === undefined ? undefined : xs[at];

  function reading({ values, show, summary = "" }: Line): string {
    if (at === undefined) return summary;
    const value = values[at];
    return typeof value === "number" ? show(value) : UNKNOWN;
  }

  function rangeReading({ ranges, show }: Ribbon): string {
    const range = ranges[at ?? -1];
    return range ? show(...range) : UNKNOWN;
  }

  function slideTo(index: number): void {
    for (const plot of UPlot.sync(syncKey).plots) plot.setCursor({ left: plot.valToPos(xs[index] ?? 0, "x"), top: 1 });
    onCursor(index);
  }

  const readings = tracks.flatMap(({ lines, ribbon }) => [
    ...lines.map((line) => `${line.label} ${reading(line)}`),
    ...(ribbon ? [`${ribbon.label} ${rangeReading(ribbon)}`] : []),
  ]);
  return (
    <div className={css.charts}>
      {tracks.map((track) => (
        <div key={track.lines[0]?.label}>
          <div className={css.legend}>
            {track.lines.map((line) => (
              <span key={line.label} style={{ "--colour": `var(--${line.colour})` } as CSSProperties}>
                {line.label} <b>{reading(line)}</b>
              </span>
            ))}
            {track.ribbon && (
              <span style={{ "--colour": "color-mix(in srgb, var(--series-green) 35%, transparent)" } as CSSProperties}>
                {track.ribbon.label} <b>{rangeReading(track.ribbon)}</b>
              </span>
            )}
            {!!track.bands?.length && (
              <span style={{ "--colour": "var(--series-green)" } as CSSProperties}>{t("reps.band")}</span>
            )}
          </div>
          <TrackChart {...{ drawing, track, syncKey, onCursor, onSelect, onPick }} />
        </div>
      ))}
      <div className={css.slider}>
        <input
          type="range"
          aria-label={t("charts.position")}
          aria-valuetext={[x === undefined ? [] : showX(x), readings].flat().join(", ")}
          max={xs.length - 1}
          value={at ?? 0}
          onChange={(event) => slideTo(event.currentTarget.valueAsNumber)}
        />
        <span>{x === undefined ? t("charts.slide") : showX(x)}</span>
      </div>
    </div>
  );
}
