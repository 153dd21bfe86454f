import { type ReactNode, useMemo, useState } from "react";
import { useTranslation } from "react-i18next";
import type { Drawing, Track } from "../../activity/drawing.ts";
import { LinkedCharts } from "../../activity/linked-charts.tsx";
import { addDays } from "../../format/days.ts";
import { useFormat } from "../../format/use-format.ts";
import type { RecoveryDay } from "../../recovery/days.ts";
import { weekTrack } from "../../recovery/tracks.ts";
import { useWords } from "../../recovery/words.ts";
import { isInDoubt } from "../../ui/badges.tsx";
import type { TrainingDay } from "./caveat.ts";

export type TrackName = "fitness" | "load" | "hrv" | "restingHr" | "form" | "ratio" | "risk";

const USUAL: TrackName[] = ["fitness", "load", "hrv", "restingHr", "form", "ratio"];

interface FitnessChartProps {
  days: TrainingDay[];
  /** If the reader sees them. */
  nights?: RecoveryDay[] | undefined;
  today: string;
  /** Keep it the same array, or the chart is drawn again. */
  of?: TrackName[];
}

export function FitnessChart({ days: all, nights, today, of = USUAL }: FitnessChartProps): ReactNode {
  const { t } = useTranslation(["ui", "athlete"]);
  const format = useFormat();
  const words = useWords();
  const [cursor, setCursor] = useState<number | null>(null);

  const drawing = useMemo((): Drawing => {
    const days = all.filter(({ date, fitness }) => fitness !== null || date >= today);
    const dateAt = (index: number): string => addDays(days[0]?.date ?? today, index);
    const whole = (value: number): string => format.number(value);
    const axis = (digits: number): Track["axis"] => ({
      values: (_, ticks) => ticks.map((tick) => format.number(tick, digits)),
    });
    const nightOn = new Map(nights?.map((night) => [night.date, night]));
    const beside = days.map(({ date }) => nightOn.get(date));
    const tracks: Record<TrackName, Track> = {
      fitness: {
        height: 180,
        axis: axis(0),
        scale: { range: (_, _min, max) => [0, Math.max(10, max * 1.05)] },
        lines: [
          {
            label: t("figure.fitness"),
            colour: "series-green",
            shape: "area",
            values: days.map((day) => day.fitness),
            show: whole,
          },
          { label: t("figure.fatigue"), colour: "series-violet", values: days.map((day) => day.fatigue), show: whole },
        ],
      },
      load: {
        height: 76,
        axis: axis(0),
        scale: { range: (_, _min, max) => [0, Math.max(10, max)] },
        lines: [
          {
            label: t("figure.load"),
            colour: "series-grey",
            shape: "bars",
            values: days.map((day) => day.load),
            show: whole,
          },
        ],
      },
      hrv: weekTrack("hrv", beside, words, false),
      restingHr: weekTrack("restingHr", beside, words, false),
      form: {
        height: 100,
        axis: axis(0),
        lines: [
          {
            label: t("figure.form"),
            colour: "series-blue",
            shape: "area",
            values: days.map((day) => day.form),
            show: (form) => format.signed(form),
          },
        ],
      },
      ratio: {
        height: 84,
        axis: axis(1),
        lines: [
          {
            label: t("figure.ratio"),
            colour: "series-gold",
            values: days.map((day) => day.acwr),
            show: (ratio) => format.number(ratio, 2),
          },
        ],
      },
      risk: {
        height: 120,
        axis: axis(0),
        scale: { range: (_, _min, max) => [0, Math.max(45, max * 1.05)] },
        lines: [
          {
            label: t("athlete:risk.title"),
            colour: "series-chestnut",
            shape: "area",
            values: days.map((day) => day.injuryRisk.score),
            show: whole,
          },
        ],
      },
    };
    return {
      xs: days.map((_, index) => index),
      now: days.findIndex(({ date }) => date === today),
      xAxis: {
        space: 100,
        incrs: [1, 2, 7, 14, 28, 56, 91, 182, 364, 728],
        values: (_, ticks) => ticks.map((tick) => format.day(dateAt(tick), days.length > 400 ? "dated" : "short")),
      },
      showX(index) {
        const day = days[index];
        const { status, projected, load, provisional } = day ?? {};
        const remarks = [
          day && isInDoubt(day, "status") ? t("daysMissing") : status && t(`form.${status}`),
          provisional && t("provisional"),
          projected && t("athlete:fitness.projected"),
          load === null && t("athlete:missing.unknownDay"),
        ];
        return [format.day(dateAt(index), "dated"), ...remarks].filter(Boolean).join(" · ");
      },
      tracks: of
        .map((name) => tracks[name])
        .filter(({ lines }) => lines.some(({ values }) => values.some((value) => value !== null))),
    };
  }, [all, nights, today, of, t, format, words]);

  return <LinkedCharts drawing={drawing} cursor={cursor} onCursor={setCursor} />;
}
