import { type ReactNode, useCallback, useMemo } from "react";
import { useTranslation } from "react-i18next";
import UPlot from "uplot";
import type { ItemOf } from "../../api/api.ts";
import { useApi } from "../../api/queries.ts";
import { useFormat } from "../../format/use-format.ts";
import { Chart, type ChartOptions, type Paint } from "../../ui/chart.tsx";
import { Credits } from "../../ui/credits.tsx";
import { Note, Panel } from "../../ui/layout.tsx";
import { Loaded } from "../../ui/states.tsx";

type Day = ItemOf<"GET /v1/athletes/{id}/training">;

const DAY_S = 86_400;
const dateAt = (seconds: number): string => new Date(seconds * 1000).toISOString().slice(0, 10);

export function Projection({ athleteId, from, to }: { athleteId: string; from: string; to: string }): ReactNode {
  const { t } = useTranslation("coach");
  const training = useApi(
    "GET /v1/athletes/{id}/training",
    { params: { id: athleteId }, query: { from, to, projectToday: true } },
    { keepPrevious: true },
  );
  return (
    <Panel title={t("projection.title")} note={t("projection.note")}>
      <Loaded query={training}>
        {({ items, attribution }) => (
          <>
            {items.some(({ load }) => load) ? <LoadChart days={items} /> : <Note>{t("projection.none")}</Note>}
            <Credits of={attribution} />
          </>
        )}
      </Loaded>
    </Panel>
  );
}

function LoadChart({ days }: { days: Day[] }): ReactNode {
  const { t } = useTranslation(["coach", "ui"]);
  const format = useFormat();
  const data = useMemo(
    (): UPlot.AlignedData => [
      days.map(({ date }) => Date.parse(date) / 1000),
      days.map(({ load, projected }) => (projected ? null : load || null)),
      days.map(({ load, projected }) => (projected ? load || null : null)),
      days.map(({ fatigue }) => fatigue),
      days.map(({ fitness }) => fitness),
    ],
    [days],
  );
  const options = useCallback(
    (paint: Paint): ChartOptions => {
      const plain = { points: { show: false }, value: (_: UPlot, value: number | null) => format.number(value) };
      const bars = { ...plain, paths: UPlot.paths.bars?.({ size: [0.6, 14], radius: 0.2 }), width: 0 };
      return {
        cursor: { y: false, drag: { x: false } },
        scales: {
          x: { time: false, range: (_, min, max) => [min - DAY_S / 2, max + DAY_S / 2] },
          y: { range: (_, _min, max) => [0, max * 1.05] },
        },
        axes: [
          {
            splits: ({ data: [times], width }) =>
              Array.from(times).filter((_, index) => index % (width < 600 ? 21 : 7) === 0),
            values: (_, times) => times.map((time) => format.day(dateAt(time), "short")),
          },
          {},
        ],
        series: [
          { label: t("ui:plan.date"), value: (_, time) => (time ? format.day(dateAt(time)) : format.number(null)) },
          { ...bars, label: t("projection.done"), fill: paint("series-grey", 0.55) },
          { ...bars, label: t("projection.planned"), fill: paint("series-chestnut", 0.55) },
          { ...plain, label: t("ui:figure.fatigue"), stroke: paint("series-violet"), width: 1.5 },
          { ...plain, label: t("ui:figure.fitness"), stroke: paint("series-green"), width: 2.5 },
        ],
      };
    },
    [t, format],
  );
  return <Chart label={t("projection.description")} height={190} data={data} options={options} />;
}
