import { SegmentedControl } from "@mantine/core";
import { type ReactNode, useMemo, useState } from "react";
import { useTranslation } from "react-i18next";
import type { Drawing, Track } from "../activity/drawing.ts";
import { LinkedCharts } from "../activity/linked-charts.tsx";
import { beats, type LegParams, watts } from "../activity/measures.ts";
import { CLOCK_STEPS_S, timerTimes } from "../activity/sample-drawing.ts";
import { useApi } from "../api/queries.ts";
import { goesBySpeed } from "../format/format.ts";
import { useFormat } from "../format/use-format.ts";
import { Panel } from "../ui/layout.tsx";
import { Loaded } from "../ui/states.tsx";
import { axisOf, COLOURS } from "./tracks.ts";

type Column = (number | null)[];

const STEPS = 150;

/** The mean of the values in each step along the axis. A step that no sample fell in keeps the value before it. */
function meansAlong(places: Column, values: Column, end: number): Column {
  const steps = Array.from({ length: STEPS }, () => ({ sum: 0, count: 0 }));
  places.forEach((place, index) => {
    const [step, value] = [place === null ? undefined : steps[Math.floor((place / end) * STEPS)], values[index]];
    if (step && typeof value === "number") Object.assign(step, { sum: step.sum + value, count: step.count + 1 });
  });
  let held: number | null = null;
  const last = steps.findLastIndex(({ count }) => count > 0);
  return steps.map(({ sum, count }, index) => {
    if (count > 0) held = sum / count;
    return index > last ? null : held;
  });
}

/** Two workouts' samples on the same axes. */
export function Overlay({
  legs,
  sport,
  names,
}: {
  legs: [LegParams, LegParams];
  sport: string;
  names: string[];
}): ReactNode {
  const { t } = useTranslation(["results", "activity"]);
  const format = useFormat();
  const first = useApi("GET /v1/activities/{id}/legs/{leg}/streams", { params: legs[0] });
  const second = useApi("GET /v1/activities/{id}/legs/{leg}/streams", { params: legs[1] });
  const [cursor, setCursor] = useState<number | null>(null);
  const [wanted, setWanted] = useState<"distance" | "time">("distance");
  const [a, b] = [first.data, second.data];
  const [nameA, nameB] = names;
  const measured = [a, b].every((streams) => streams?.distanceM?.some(Boolean));
  const along = measured ? wanted : "time";

  const drawing = useMemo((): Drawing | null => {
    if (!a || !b) return null;
    const { metres, label: unit } = format.distanceUnit(sport);
    const places = [a, b].map(({ timeS, pauses, distanceM }): Column => {
      if (along === "time") return timerTimes(timeS, pauses);
      const origin = distanceM?.find((value) => value !== null) ?? 0;
      return distanceM?.map((value) => (value === null ? null : (value - origin) / metres)) ?? [];
    });
    const end = Math.max(...places.flat().map((place) => place ?? 0));
    const channels = [
      ["speedMps", goesBySpeed(sport) ? "speed" : "pace", (value: number) => format.pace(value, sport)],
      ["heartRate", "heartRate", (value: number) => beats(value, format)],
      ["powerW", "power", (value: number) => watts(value, format)],
    ] as const;
    const tracks = channels.flatMap(([channel, measure, show]): Track | [] => {
      const lines = [a, b].flatMap(({ [channel]: values }, side) => {
        if (!values) return [];
        const label = `${t(`activity:measure.${measure}`)}, ${side ? nameB : nameA}`;
        return { label, colour: COLOURS[side] ?? "", values: meansAlong(places[side] ?? [], values, end), show };
      });
      return lines.length > 0
        ? { height: 130, lines, axis: axisOf(channel === "speedMps" ? "speed" : channel, sport, format) }
        : [];
    });
    const showX = along === "time" ? format.clock : (x: number): string => format.distance(x * metres, sport);
    const tick = along === "time" ? format.clock : (x: number): string => `${format.number(x, x % 1 ? 1 : 0)} ${unit}`;
    return {
      xs: Array.from({ length: STEPS }, (_, step) => ((step + 0.5) * end) / STEPS),
      xAxis: { space: 64, ...(along === "time" && { incrs: CLOCK_STEPS_S }), values: (_, ticks) => ticks.map(tick) },
      showX,
      tracks,
    };
  }, [a, b, nameA, nameB, along, sport, t, format]);

  if (drawing?.tracks.length === 0) return null;
  const choice = measured && (
    <SegmentedControl
      size="xs"
      aria-label={t("compare.along")}
      value={along}
      data={(["distance", "time"] as const).map((value) => ({ value, label: t(`activity:measure.${value}`) }))}
      onChange={setWanted}
    />
  );
  return (
    <Panel title={t("compare.charts")} actions={choice}>
      <Loaded query={a ? second : first}>
        {() => drawing && <LinkedCharts drawing={drawing} cursor={cursor} onCursor={setCursor} />}
      </Loaded>
    </Panel>
  );
}
