import type { ReactNode } from "react";
import { useTranslation } from "react-i18next";
import { effortValue } from "../activity/efforts.tsx";
import { beats, type LegParams, watts } from "../activity/measures.ts";
import { useAll, useApi } from "../api/queries.ts";
import { goesBySpeed } from "../format/format.ts";
import { useFormat } from "../format/use-format.ts";
import { type Activity, averageSpeed } from "../ui/activity-row.tsx";
import { type Effort, effortName } from "../ui/effort-name.ts";
import { signedPercent } from "./tracks.ts";

export type Pair<Item> = [Item, Item];

export interface ComparedLeg {
  params: LegParams;
  sport: string;
}

/** A cell for each workout, and how the second differs from the first. */
export interface Row {
  label: string;
  cells: ReactNode[];
  change: string;
}

export function useTotalRows(pair: Pair<Activity>): Row[] {
  const { t } = useTranslation(["results", "ui", "activity"]);
  const format = useFormat();
  const [a, b] = pair;
  function row(label: string, values: (number | null)[], show: (value: number, sport: string) => string): Row {
    const cells = pair.map(({ sport }, side) => (values[side] ? show(values[side], sport) : null));
    return { label, cells, change: signedPercent(values[1], values[0], format) };
  }
  return [
    row(t("activity:measure.distance"), [a.distanceM, b.distanceM], format.distance),
    row(t("activity:measure.time"), [a.activeS, b.activeS], (value) => format.clock(value)),
    row(t(`activity:measure.${goesBySpeed(a.sport) ? "speed" : "pace"}`), pair.map(averageSpeed), format.pace),
    row(t("activity:measure.heartRate"), [a.avgHr, b.avgHr], (value) => beats(value, format)),
    row(t("compare.maxHr"), [a.maxHr, b.maxHr], (value) => beats(value, format)),
    row(t("activity:measure.power"), [a.avgPowerW, b.avgPowerW], (value) => watts(value, format)),
    row(t("compare.weighted"), [a.weightedPowerW, b.weightedPowerW], (value) => watts(value, format)),
    row(t("activity:measure.ascent"), [a.ascentM, b.ascentM], (value) => format.height(value)),
    row(t("ui:figure.load"), [a.load, b.load], (value) => format.number(value)),
    row(t("activity:effort.title"), [a.rpe, b.rpe], (value) => format.number(value)),
  ];
}

export function useBestRows([a, b]: Pair<Activity>, sport: string): Row[] {
  const { t } = useTranslation("ui");
  const format = useFormat();
  const efforts = [
    useAll("GET /v1/activities/{id}/best-efforts", { params: { id: a.id } }),
    useAll("GET /v1/activities/{id}/best-efforts", { params: { id: b.id } }),
  ].map(({ data = [] }) =>
    data.filter((effort) => !effort.excluded && effort.kind !== "heartRate" && effort.sport === sport),
  );
  const labelOf = (effort: Effort): string =>
    effort.kind === "power" ? t("best.power", { time: effortName(effort, format) }) : effortName(effort, format);
  return [...new Set(efforts.flat().map(labelOf))].map((label) => {
    const found = efforts.map((list) => list.find((effort) => labelOf(effort) === label));
    const [ours, theirs] = found.map((effort) => effort && (effort.avgPowerW ?? 1 / effort.durationS));
    return {
      label,
      cells: found.map((effort) => effort && effortValue(effort, format)),
      change: signedPercent(theirs, ours, format),
    };
  });
}

export function useLapRows([a, b]: Pair<ComparedLeg>): Row[] {
  const format = useFormat();
  const laps = [
    useApi("GET /v1/activities/{id}/legs/{leg}/laps", { params: a.params }),
    useApi("GET /v1/activities/{id}/legs/{leg}/laps", { params: b.params }),
  ].map(({ data }) => data?.laps ?? []);
  return Array.from({ length: Math.max(...laps.map(({ length }) => length)) }, (_, index) => {
    const found = laps.map((list) => list[index]);
    const speeds = found.map((lap) => (lap?.distanceM && lap.activeS ? lap.distanceM / lap.activeS : null));
    const cells = found.map((lap, side) => {
      if (!lap) return null;
      const { sport } = side ? b : a;
      const details = [lap.distanceM && format.distance(lap.distanceM, sport), lap.avgHr && beats(lap.avgHr, format)];
      return (
        <>
          {speeds[side] ? format.pace(speeds[side], sport) : format.clock(lap.activeS)}
          <small>{details.filter(Boolean).join(" · ")}</small>
        </>
      );
    });
    return { label: String(index + 1), cells, change: signedPercent(speeds[1], speeds[0], format) };
  });
}
