import { Table } from "@mantine/core";
import { Link, useNavigate } from "@tanstack/react-router";
import { type ReactNode, useCallback, useMemo, useState } from "react";
import { useTranslation } from "react-i18next";
import type { CurveKind } from "../../../src/vocabulary/bests.ts";
import type { Drawing } from "../activity/drawing.ts";
import { LinkedCharts } from "../activity/linked-charts.tsx";
import { beats, watts } from "../activity/measures.ts";
import type { ItemOf } from "../api/api.ts";
import { type Format, UNKNOWN } from "../format/format.ts";
import { useFormat } from "../format/use-format.ts";
import css from "./results.module.css";
import { axisOf, COLOURS, signedPercent } from "./tracks.ts";

type Point = ItemOf<"GET /v1/athletes/{id}/curves">;

interface CurvesProps {
  sport: string;
  kind: CurveKind;
  /** The period, and the one that it is set against, if any. */
  curves: { name: string; points: Point[] | undefined }[];
}

const TICKS_S = [1, 5, 15, 60, 300, 1200, 3600, 10_800];

function durationsOf(...curves: (Point[] | undefined)[]): number[] {
  return [...new Set(curves.flatMap((points = []) => points.map(({ durationS }) => durationS)))].sort((a, b) => a - b);
}

function pointAt(points: Point[] | undefined, durationS: number | undefined): Point | undefined {
  return points?.find((point) => point.durationS === durationS);
}

function valueText(value: number, { sport, kind }: Omit<CurvesProps, "curves">, format: Format): string {
  return kind === "speed" ? format.pace(value, sport) : (kind === "power" ? watts : beats)(value, format);
}

export function CurveChart({ sport, kind, curves: [own, rival] }: CurvesProps): ReactNode {
  const format = useFormat();
  const navigate = useNavigate();
  const [cursor, setCursor] = useState<number | null>(null);
  const [ownName, ownPoints, rivalName, rivalPoints] = [own?.name, own?.points, rival?.name, rival?.points];

  const drawing = useMemo((): Drawing => {
    const durations = durationsOf(ownPoints, rivalPoints);
    const lines = [ownName, rivalName].flatMap((label, index) => {
      if (!label) return [];
      const values = durations.map((durationS) => pointAt(index ? rivalPoints : ownPoints, durationS)?.value ?? null);
      const show = (value: number): string => valueText(value, { sport, kind }, format);
      return { label, colour: COLOURS[index] ?? "", shape: "dotted" as const, values, show };
    });
    const durationAt = (x: number): string => format.duration(Math.round(Math.exp(x)));
    return {
      xs: durations.map(Math.log),
      xAxis: {
        splits: (_, _axis, least, most) => TICKS_S.map(Math.log).filter((x) => x >= least && x <= most),
        values: (_, ticks) => ticks.map((x) => durationAt(x)),
      },
      showX: durationAt,
      tracks: [{ height: 260, lines, axis: axisOf(kind, sport, format) }],
    };
  }, [sport, kind, ownName, ownPoints, rivalName, rivalPoints, format]);

  const open = useCallback(
    (index: number, value: number) => {
      const durationS = durationsOf(ownPoints, rivalPoints)[index];
      const there = [ownPoints, rivalPoints].flatMap((points) => pointAt(points, durationS) ?? []);
      const [nearest] = there.sort((a, b) => Math.abs(a.value - value) - Math.abs(b.value - value));
      if (nearest) void navigate({ to: `/activities/${nearest.activityId}` });
    },
    [ownPoints, rivalPoints, navigate],
  );
  return <LinkedCharts drawing={drawing} cursor={cursor} onCursor={setCursor} onPick={open} />;
}

export function CurveTable({ curves, ...measure }: CurvesProps): ReactNode {
  const { t } = useTranslation("results");
  const format = useFormat();
  const [own, rival] = curves;
  const cell = (point: Point | undefined): ReactNode => (
    <Table.Td>
      {point ? (
        <Link to={`/activities/${point.activityId}`} title={format.day(point.date, "dated")}>
          {valueText(point.value, measure, format)}
        </Link>
      ) : (
        UNKNOWN
      )}
    </Table.Td>
  );
  return (
    <Table className={css.table}>
      <Table.Thead>
        <Table.Tr>
          <Table.Th>{t("bests.held")}</Table.Th>
          <Table.Th>{own?.name}</Table.Th>
          {rival && <Table.Th>{rival.name}</Table.Th>}
          {rival && <Table.Th>{t("change")}</Table.Th>}
        </Table.Tr>
      </Table.Thead>
      <Table.Tbody>
        {durationsOf(own?.points, rival?.points).map((durationS) => {
          const [ours, theirs] = curves.map(({ points }) => pointAt(points, durationS));
          return (
            <Table.Tr key={durationS}>
              <Table.Th scope="row">{format.duration(durationS)}</Table.Th>
              {cell(ours)}
              {rival && cell(theirs)}
              {rival && <Table.Td>{signedPercent(ours?.value, theirs?.value, format)}</Table.Td>}
            </Table.Tr>
          );
        })}
      </Table.Tbody>
    </Table>
  );
}
