import { Table } from "@mantine/core";
import type { ReactNode } from "react";
import { useTranslation } from "react-i18next";
import { SPORTS } from "../../../src/vocabulary/sport.ts";
import { useApi } from "../api/queries.ts";
import { useAthlete } from "../athlete/athlete-page.tsx";
import { addDays } from "../format/days.ts";
import { UNKNOWN } from "../format/format.ts";
import { useFormat } from "../format/use-format.ts";
import { Panel } from "../ui/layout.tsx";
import { Empty } from "../ui/states.tsx";
import { shifted, startOf, type Unit, yearBefore } from "./periods.ts";
import css from "./results.module.css";
import type { Volume } from "./volume-zones.tsx";

/** One period: what was done in each sport, beside the plan and the year before. */
export function BySport({
  title,
  by,
  chosen,
  items,
}: {
  title: string;
  by: Unit;
  chosen: string;
  items: Volume[];
}): ReactNode {
  const { t } = useTranslation(["results", "ui"]);
  const format = useFormat();
  const { params, today } = useAthlete();
  // A period that is under way is set against as much of last year's.
  const underWay = chosen === startOf(by, today);
  const from = yearBefore(chosen, by);
  const query = { by, from, to: underWay ? yearBefore(today, by) : addDays(shifted(by, from, 1), -1) };
  const earlier = useApi("GET /v1/athletes/{id}/volume", { params, query }).data?.items ?? [];
  const sports = SPORTS.filter((sport) => [...items, ...earlier].some((item) => item.sport === sport));

  const cell = (totals: Volume["planned"] | undefined, sport: string): ReactNode => (
    <Table.Td>
      {totals?.count ? (
        <>
          {totals.distanceM > 0 && <b>{format.distance(totals.distanceM, sport)}</b>}
          {totals.activeS > 0 && <div>{format.duration(totals.activeS)}</div>}
          <small>{t("volume.count", { count: totals.count })}</small>
          <small>{t("ui:loadOf", { load: format.number(totals.load) })}</small>
        </>
      ) : (
        UNKNOWN
      )}
    </Table.Td>
  );
  return (
    <Panel title={title} note={underWay ? t("volume.underWay") : t("volume.choose")}>
      {sports.length === 0 ? (
        <Empty title={t("volume.none")} />
      ) : (
        <Table className={css.table}>
          <Table.Thead>
            <Table.Tr>
              <Table.Th>{t("ui:plan.sport")}</Table.Th>
              <Table.Th>{t("volume.done")}</Table.Th>
              <Table.Th>{t("volume.planned")}</Table.Th>
              <Table.Th>{t("volume.yearBefore")}</Table.Th>
            </Table.Tr>
          </Table.Thead>
          <Table.Tbody>
            {sports.map((sport) => {
              const [item, before] = [items, earlier].map((list) => list.find((each) => each.sport === sport));
              return (
                <Table.Tr key={sport}>
                  <Table.Th scope="row">{t(`ui:sport.${sport}`)}</Table.Th>
                  {cell(item, sport)}
                  {cell(item?.planned, sport)}
                  {cell(before, sport)}
                </Table.Tr>
              );
            })}
          </Table.Tbody>
        </Table>
      )}
    </Panel>
  );
}
