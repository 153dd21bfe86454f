import { Table } from "@mantine/core";
import { Link, useParams } from "@tanstack/react-router";
import type { CSSProperties, ReactNode } from "react";
import { useTranslation } from "react-i18next";
import { useApi } from "../api/queries.ts";
import { UNKNOWN } from "../format/format.ts";
import { useFormat } from "../format/use-format.ts";
import { type Activity, Attribution } from "../ui/activity-row.tsx";
import { Columns, Note, Page, Panel } from "../ui/layout.tsx";
import { Loaded } from "../ui/states.tsx";
import { type ComparedLeg, type Pair, type Row, useBestRows, useLapRows, useTotalRows } from "./compare-rows.tsx";
import { Overlay } from "./overlay.tsx";
import css from "./results.module.css";
import { COLOURS } from "./tracks.ts";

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
function legFor({ id, legs }: Activity, other: Activity): ComparedLeg {
  const shared = legs.filter(({ sport }) => other.legs.some((leg) => leg.sport === sport));
  const leg = (shared.length > 0 ? shared : legs).reduce((a, b) => ((b.activeS ?? 0) > (a.activeS ?? 0) ? b : a));
  return { params: { id, leg: String(legs.indexOf(leg)) }, sport: leg.sport };
}

function Compared({ pair }: { pair: Pair<Activity> }): ReactNode {
  const { t } = useTranslation(["results", "ui", "activity"]);
  const format = useFormat();
  const [a, b] = pair;
  const dates = pair.map(({ localDate }) => format.day(localDate, "short"));
  const names = dates[0] === dates[1] ? ["A", "B"] : dates;
  const legs: Pair<ComparedLeg> = [legFor(a, b), legFor(b, a)];
  const totals = useTotalRows(pair);
  const bests = useBestRows(pair, legs[0].sport);
  const laps = useLapRows(legs);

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
      <Overlay legs={[legs[0].params, legs[1].params]} sport={legs[0].sport} names={names} />
      {laps.length > 1 && <SideBySide title={t("compare.laps")} names={names} rows={laps} />}
    </>
  );
}

interface SideBySideProps {
  title: string;
  note?: string;
  names: string[];
  rows: Row[];
}

function SideBySide({ title, note, names, rows }: SideBySideProps): ReactNode {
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
