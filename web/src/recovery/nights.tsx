import { type ReactNode, useMemo, useState } from "react";
import { QUANTITIES, QUANTITY_OF, type Quantity } from "../../../src/vocabulary/recovery.ts";
import type { Drawing, Track } from "../activity/drawing.ts";
import { LinkedCharts } from "../activity/linked-charts.tsx";
import { addDays } from "../format/days.ts";
import { useFormat } from "../format/use-format.ts";
import { More } from "../ui/states.tsx";
import type { RecoveryDay } from "./days.ts";
import css from "./recovery.module.css";
import { weekTrack } from "./tracks.ts";
import { SIGNALS } from "./weeks.tsx";
import { useWords } from "./words.ts";

const FIELDS = { sleep: "sleepS", hrv: "hrvMs", restingHr: "restingHr", weight: "weightKg" } as const;

export function NightsChart({ days }: { days: RecoveryDay[] }): ReactNode {
  const words = useWords();
  const format = useFormat();
  const [cursor, setCursor] = useState<number | null>(null);
  const drawing = useMemo((): Drawing => {
    const { t, value, weightUnit } = words;
    const dateAt = (index: number): string => addDays(days[0]?.date ?? "", index);
    const tracks: Track[] = [
      ...SIGNALS.map((signal) => weekTrack(signal, days, words, true)),
      {
        height: 96,
        axis: { incrs: [2, 4, 8] },
        scale: { range: (_, _min, max) => [0, Math.max(9, max)] },
        lines: [
          {
            label: t("quantity.sleep"),
            colour: "series-violet",
            shape: "bars",
            values: days.map(({ sleepS }) => sleepS && sleepS / 3600),
            show: (hours) => value("sleep", hours * 3600),
          },
        ],
      },
      {
        height: 80,
        axis: { incrs: [1, 2, 5, 10, 20] },
        scale: { range: (_, min, max) => [min - 1, max + 1] },
        lines: [
          {
            label: t("quantity.weight"),
            colour: "series-gold",
            shape: "scatter",
            values: days.map(({ weightKg }) => weightKg && weightKg / weightUnit.kg),
            show: (weight) => value("weight", weight * weightUnit.kg),
          },
        ],
      },
    ];
    return {
      xs: days.map((_, index) => index),
      now: days.length - 1,
      xAxis: {
        space: 100,
        incrs: [1, 2, 7, 14, 28, 56, 91, 182],
        values: (_, ticks) => ticks.map((tick) => format.day(dateAt(tick), "short")),
      },
      showX: (index) => format.day(dateAt(index)),
      tracks: tracks.filter(({ lines }) => lines.some(({ values }) => values.some((one) => one !== null))),
    };
  }, [days, words, format]);
  return <LinkedCharts drawing={drawing} cursor={cursor} onCursor={setCursor} />;
}

/** Latest first. Where there are several sources, each value names its own, with what the others said below it. */
export function NightsTable({ days, onEdit }: { days: RecoveryDay[]; onEdit?(date: string): void }): ReactNode {
  const words = useWords();
  const { t } = words;
  const format = useFormat();
  const [shown, setShown] = useState(7);
  const readings = days.flatMap((day) => day.readings);
  const sourcesOf = (quantity: Quantity): number =>
    new Set(readings.flatMap(({ measure, source }) => (QUANTITY_OF[measure] === quantity ? source + measure : [])))
      .size;
  const columns = QUANTITIES.map((quantity) => ({ quantity, sources: sourcesOf(quantity) })).filter(
    ({ sources }) => sources > 0,
  );

  const units = { sleep: "h:min", hrv: t("unit.hrv"), restingHr: t("unit.restingHr"), weight: words.weightUnit.label };

  /** Units are in the headings, so that four columns fit a phone. */
  function bare(quantity: Quantity, value: number | null): string {
    if (value === null || quantity === "hrv" || quantity === "restingHr") return format.number(value);
    // Minutes are written as a clock writes seconds.
    return quantity === "sleep" ? format.clock(value / 60) : format.number(value / words.weightUnit.kg, 1);
  }

  function saidOf(day: RecoveryDay, quantity: Quantity): ReactNode {
    return day.readings
      .filter(({ measure }) => QUANTITY_OF[measure] === quantity)
      .map(({ source, measure, method, value }, place) => (
        <small key={source + measure + method}>
          {words.source(source)}
          {measure === "hrvSdnnMs" && " (SDNN)"}
          {place > 0 && `: ${bare(quantity, value)}`}
        </small>
      ));
  }

  return (
    <>
      <table className={css.nights} aria-label={t("nights.table")}>
        <thead>
          <tr>
            <th scope="col">{t("nights.date")}</th>
            {columns.map(({ quantity }) => (
              <th key={quantity} scope="col">
                {t(`nights.short.${quantity}`)} <small>{units[quantity]}</small>
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {days
            .slice(-shown)
            .reverse()
            .map((day) => (
              <tr key={day.date}>
                <th scope="row">
                  {onEdit ? (
                    <button type="button" title={t("byHand.add")} onClick={() => onEdit(day.date)}>
                      {format.day(day.date)}
                    </button>
                  ) : (
                    format.day(day.date)
                  )}
                </th>
                {columns.map(({ quantity, sources }) => (
                  <td key={quantity}>
                    {bare(quantity, day[FIELDS[quantity]])}
                    {sources > 1 && saidOf(day, quantity)}
                  </td>
                ))}
              </tr>
            ))}
        </tbody>
      </table>
      <More
        of={{ hasNextPage: days.length > shown, isFetchingNextPage: false, fetchNextPage: () => setShown(shown * 4) }}
      />
    </>
  );
}
