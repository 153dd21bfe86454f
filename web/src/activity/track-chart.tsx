import { type ReactNode, useCallback, useMemo } from "react";
import { useTranslation } from "react-i18next";
import UPlot from "uplot";
import { Chart, type ChartOptions, type Paint } from "../ui/chart.tsx";
import type { Band, Drawing, Line, Ribbon, Track } from "./drawing.ts";

export interface ChartEvents {
  onCursor(index: number | null): void;
  /** A stretch was dragged over. */
  onSelect?(from: number, to: number): void;
  /** A click, at this index and this height. */
  onPick?(index: number, value: number): void;
}

interface TrackChartProps extends ChartEvents {
  drawing: Drawing;
  track: Track;
  syncKey: string;
}

export function TrackChart({ drawing, track, syncKey, onCursor, onSelect, onPick }: TrackChartProps): ReactNode {
  const { t } = useTranslation("activity");
  const { xs, xAxis, tracks, now = xs.length } = drawing;
  const isLast = track === tracks.at(-1);
  // Each line is two series: what happened, and what is projected.
  const data = useMemo(
    (): UPlot.AlignedData => [
      xs,
      ...track.lines.flatMap(({ values, shape }) => [
        values.map((value, index) => (index <= now ? value : null)),
        values.map((value, index) => (index >= (shape === "bars" ? now + 1 : now) ? value : null)),
      ]),
    ],
    [xs, track, now],
  );
  const options = useCallback(
    (paint: Paint): ChartOptions => ({
      legend: { show: false },
      padding: [8, 14, isLast ? 0 : 8, 0],
      cursor: { y: false, sync: { key: syncKey }, drag: { x: !!onSelect, setScale: false }, points: { show: false } },
      scales: { x: { time: false }, y: track.scale ?? {} },
      axes: [
        { ...xAxis, show: isLast },
        { size: 48, space: 22, ...track.axis },
      ],
      series: [{}, ...track.lines.flatMap((line) => [seriesOf(line, paint, false), seriesOf(line, paint, true)])],
      hooks: {
        ready: [(plot) => onPick && listenForPicks(plot, onPick)],
        drawAxes: [(plot) => track.ribbon && drawRibbon(plot, track.ribbon, paint)],
        draw: [(plot) => drawBands(plot, track.bands ?? [], paint)],
        setCursor: [({ cursor }) => onCursor(cursor.idx ?? null)],
        setSelect: [
          (plot) => {
            const { left, width } = plot.select;
            if (width > 8) onSelect?.(plot.posToIdx(left), plot.posToIdx(left + width));
          },
        ],
      },
    }),
    [track, xAxis, isLast, syncKey, onCursor, onSelect, onPick],
  );
  const label = t("charts.of", { what: track.lines.map((line) => line.label).join(", ") });
  return <Chart label={label} height={track.height + (isLast ? 22 : 0)} data={data} options={options} />;
}

function listenForPicks(plot: UPlot, onPick: NonNullable<ChartEvents["onPick"]>): void {
  plot.over.style.cursor = "pointer";
  plot.over.addEventListener("click", ({ offsetX, offsetY }) =>
    onPick(plot.posToIdx(offsetX), plot.posToVal(offsetY, "y")),
  );
}

function drawBands(plot: UPlot, bands: Band[], paint: Paint): void {
  const { ctx, bbox } = plot;
  ctx.save();
  ctx.beginPath();
  ctx.rect(bbox.left, bbox.top, bbox.width, bbox.height);
  ctx.clip();
  ctx.fillStyle = paint("series-green", 0.35);
  for (const { from, to, low, high } of bands) {
    const [left, top] = [plot.valToPos(from, "x", true), plot.valToPos(high, "y", true)];
    ctx.fillRect(left, top, plot.valToPos(to, "x", true) - left, plot.valToPos(low, "y", true) - top);
  }
  ctx.restore();
}

function drawRibbon(plot: UPlot, { ranges }: Ribbon, paint: Paint): void {
  const { ctx, data } = plot;
  const corner = (index: number, value: number): [number, number] => [
    plot.valToPos(data[0][index] ?? 0, "x", true),
    plot.valToPos(value, "y", true),
  ];
  // One path, so that no seam shows between its steps.
  const path = new Path2D();
  for (const [index, range] of ranges.entries()) {
    const next = ranges[index + 1];
    if (!range || !next) continue;
    path.moveTo(...corner(index, range[0]));
    path.lineTo(...corner(index, range[1]));
    path.lineTo(...corner(index + 1, next[1]));
    path.lineTo(...corner(index + 1, next[0]));
  }
  ctx.save();
  ctx.fillStyle = paint("series-green", 0.22);
  ctx.fill(path);
  ctx.restore();
}

function seriesOf({ colour, shape }: Line, paint: Paint, projected: boolean): UPlot.Series {
  const points = { show: shape === "dotted", size: 6, fill: paint(colour) };
  if (shape === "scatter") return { paths: () => null, points: { show: true, size: 5, width: 0, fill: paint(colour) } };
  if (shape === "bars") {
    const paths = UPlot.paths.bars?.({ size: [0.65, 14], radius: 0.2 });
    return { points, paths, width: 0, fill: paint(colour, projected ? 0.22 : 0.5) };
  }
  return {
    points,
    stroke: paint(colour),
    width: 1.6,
    dash: projected ? [4 * devicePixelRatio, 4 * devicePixelRatio] : undefined,
    fill: shape === "area" ? paint(colour, projected ? 0.06 : 0.14) : undefined,
  };
}
