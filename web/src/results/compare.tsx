import { Table } from "@mantine/core";
import { Link, useParams } from "@tanstack/react-router";
import type { CSSProperties, ReactNode } from "react";
import { useTranslation } from "react-i18next";
import { effortValue } from "../activity/efforts.tsx";
import { beats, type LegParams, watts } from "../activity/measures.ts";
import { useAll, useApi } from "../api/queries.ts";
import { goesBySpeed, UNKNOWN } from "../format/format.ts";
import { useFormat } from "../format/use-format.ts";
import { type Activity, Attribution, averageSpeed } from "../ui/activity-row.tsx";
import { type Effort, effortName } from "../ui/effort-name.ts";
import { Columns, Note, Page, Panel } from "../ui/layout.tsx";
import { Loaded } from "../ui/states.tsx";
import { Overlay } from "./overlay.tsx";
import css from "./results.module.css";
import { COLOURS, signedPercent } from "./tracks.ts";

type Pair<Item> = [Item, Item];

export default function Compare(): ReactNode {
  const { t } = useTranslation("results");
  const { id = "", other = "" } = useParams({ strict: false });
  const first = useApi("GET /v1/activities/{id}", { params: { id } });
  const second = useApi("GET /v1/activities/{id}", { params: { id: other } });
  return (
    <Page title={t("compare.title")}>
      <Loaded query={first}>
        {(a) => (
          <Loaded query={second}>{(b) => <Compared pair={a.startTime <= b.startTime ? [a, b] : [b, a]} />}</Loaded>
        )}
      </Loaded>
    </Page>
  );
}

/** Of a multisport workout, the longest leg of a sport that the other has too. */
function legFor({ id, legs }: Activity, other: Activity): LegParams & { sport: string } {
  const shared = legs.filter(({ sport }) => other.legs.some((leg) => leg.sport === sport));
  const leg = (shared.length > 0 ? shared : legs).reduce((a, b) => ((b.activeS ?? 0) > (a.activeS ?? 0) ? b : a));
  return { id, leg: String(legs.indexOf(leg)), sport: leg.sport };
}

function Compared({ pair }: { pair: Pair<Activity> }): ReactNode {
  const { t } = useTranslation(["results", "ui", "activity"]);
  const format = useFormat();
  const [a, b] = pair;
  const dates = pair.map(({ localDate }) => format.day(localDate, "short"));
  const names = dates[0] === dates[1] ? ["A", "B"] : dates;
  const { sport, ...legA } = legFor(a, b);
  const { sport: sportB, ...legB } = legFor(b, a);

  type Amount = number | null;
  const row = (label: string, of: (one: Activity) => Amount, show: (value: number, one: Activity) => string): Row => ({
    label,
    cells: pair.map((one) => (of(one) ? show(of(one) ?? 0, one) : null)),
    change: signedPercent(of(b), of(a), format),
  });
  const totals = [
    row(
      t("activity:measure.distance"),
      (one) => one.distanceM,
      (value, one) => format.distance(value, one.sport),
    ),
    row(t("activity:measure.time"), (one) => one.activeS, format.clock),
    row(t(`activity:measure.${goesBySpeed(a.sport) ? "speed" : "pace"}`), averageSpeed, (value, one) =>
      format.pace(value, one.sport),
    ),
    row(
      t("activity:measure.heartRate"),
      (one) => one.avgHr,
      (value) => beats(value, format),
    ),
    row(
      t("compare.maxHr"),
      (one) => one.maxHr,
      (value) => beats(value, format),
    ),
    row(
      t("activity:measure.power"),
      (one) => one.avgPowerW,
      (value) => watts(value, format),
    ),
    row(
      t("compare.weighted"),
      (one) => one.weightedPowerW,
      (value) => watts(value, format),
    ),
    row(t("activity:measure.ascent"), (one) => one.ascentM, format.height),
    row(
      t("ui:figure.load"),
      (one) => one.load,
      (value) => format.number(value),
    ),
    row(
      t("activity:effort.title"),
      (one) => one.rpe,
      (value) => format.number(value),
    ),
  ];

  const efforts = [
    useAll("GET /v1/activities/{id}/best-efforts", { params: { id: a.id } }),
    useAll("GET /v1/activities/{id}/best-efforts", { params: { id: b.id } }),
  ].map(({ data = [] }) =>
    data.filter((effort) => !effort.excluded && effort.kind !== "heartRate" && effort.sport === sport),
  );
  const labelOf = (effort: Effort): string =>
    effort.kind === "power" ? t("ui:best.power", { time: effortName(effort, format) }) : effortName(effort, format);
  const bests = [...new Set(efforts.flat().map(labelOf))].map((label): Row => {
    const found = efforts.map((list) => list.find((effort) => labelOf(effort) === label));
    const [ours, theirs] = found.map((effort) => effort && (effort.avgPowerW ?? 1 / effort.durationS));
    return {
      label,
      cells: found.map((effort) => effort && effortValue(effort, format)),
      change: signedPercent(theirs, ours, format),
    };
  });

  const laps = [
    useApi("GET /v1/activities/{id}/legs/{leg}/laps", { params: legA }),
    useApi("GET /v1/activities/{id}/legs/{leg}/laps", { params: legB }),
  ].map(({ data }) => data?.laps ?? []);
  const lapRows = Array.from({ length: Math.max(...laps.map(({ length }) => length)) }, (_, index): Row => {
    const found = laps.map((list) => list[index]);
    const speeds = found.map((lap) => (lap?.distanceM && lap.activeS ? lap.distanceM / lap.activeS : null));
    const cells = found.map((lap, side) => {
      const of = side ? sportB : sport;
      const details = [lap?.distanceM && format.distance(lap.distanceM, of), lap?.avgHr && beats(lap.avgHr, format)];
      return (
        lap && (
          <>
            {speeds[side] ? format.pace(speeds[side], of) : format.clock(lap.activeS)}
            <small>{details.filter(Boolean).join(" · ")}</small>
          </>
        )
      );
    });
    return { label: String(index + 1), cells, change: signedPercent(speeds[1], speeds[0], format) };
  });

  return (
    <>
      <Panel>
        <div className={css.pair}>
          {pair.map((one, side) => (
            <div key={names[side]} style={{ "--colour": `var(--${COLOURS[side]})` } as CSSProperties}>
              <Link to={`/activities/${one.id}`}>{one.name ?? t(`ui:sport.${one.sport}`)}</Link>
              <Note>
                {names !== dates && `${names[side]} · `}
                {format.day(one.localDate, "dated")}, {format.localTime(one.startTime, one.utcOffsetS)}
                <Attribution recordings={one.recordings} />
              </Note>
            </div>
          ))}
        </div>
      </Panel>
      <Columns>
        <SideBySide title={t("compare.totals")} note={t("compare.note")} names={names} rows={totals} />
        <SideBySide title={t("activity:efforts.title")} names={names} rows={bests} />
      </Columns>
      <Overlay legs={[legA, legB]} sport={sport} names={names} />
      {lapRows.length > 1 && <SideBySide title={t("compare.laps")} names={names} rows={lapRows} />}
    </>
  );
}

interface Row {
  label: string;
  cells: ReactNode[];
  change: string;
}

function SideBySide({
  title,
  note,
  names,
  rows,
}: {
  title: string;
  note?: string;
  names: string[];
  rows: Row[];
}): ReactNode {
  const { t } = useTranslation("results");
  const known = rows.filter(({ cells }) => cells.some(Boolean));
  if (known.length === 0) return null;
  return (
    <Panel title={title} note={note}>
      <Table className={css.table}>
        <Table.Thead>
          <Table.Tr>
            <Table.Td />
            <Table.Th>{names[0]}</Table.Th>
            <Table.Th>{names[1]}</Table.Th>
            <Table.Th>{t("change")}</Table.Th>
          </Table.Tr>
        </Table.Thead>
        <Table.Tbody>
          {known.map(({ label, cells: [first, second], change }) => (
            <Table.Tr key={label}>
              <Table.Th scope="row">{label}</Table.Th>
              <Table.Td>{first ?? UNKNOWN}</Table.Td>
              <Table.Td>{second ?? UNKNOWN}</Table.Td>
              <Table.Td>{change}</Table.Td>
            </Table.Tr>
          ))}
        </Table.Tbody>
      </Table>
    </Panel>
  );
}
