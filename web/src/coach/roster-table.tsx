import { VisuallyHidden } from "@mantine/core";
import { IconArrowDown, IconArrowUp, IconDots } from "@tabler/icons-react";
import { Link } from "@tanstack/react-router";
import { memo, type ReactNode, useDeferredValue } from "react";
import { useTranslation } from "react-i18next";
import { UNKNOWN } from "../format/format.ts";
import { useFormat } from "../format/use-format.ts";
import { Badge, FormBadge, RatioBadge, RiskBadge, SyncBadge } from "../ui/badges.tsx";
import { Meter, Note } from "../ui/layout.tsx";
import { SportIcon } from "../ui/sport-icon.tsx";
import { COLUMNS, type Column, type Order, type RosterEntry } from "./roster-order.ts";
import css from "./roster-table.module.css";

const SCREENFUL = 25;

interface RosterTableProps {
  entries: RosterEntry[];
  order: Order;
  onSort(column: Column): void;
  onManage(entry: RosterEntry): void;
}

export function RosterTable({ entries, order, onSort, onManage }: RosterTableProps): ReactNode {
  const { t } = useTranslation("coach");
  // The first rows are painted at once, and the rest follow without blocking input.
  const rows = useDeferredValue(entries, entries.slice(0, SCREENFUL));
  const Arrow = order.descending ? IconArrowDown : IconArrowUp;
  const direction = order.descending ? "descending" : "ascending";
  return (
    <table className={css.table} aria-label={t("roster.title")}>
      <thead>
        <tr>
          {COLUMNS.map((column) => (
            <th key={column} scope="col" aria-sort={column === order.column ? direction : undefined}>
              <button type="button" onClick={() => onSort(column)}>
                {t(`roster.column.${column}`)}
                {column === order.column && <Arrow size={14} aria-hidden />}
              </button>
            </th>
          ))}
          <th scope="col">
            <VisuallyHidden>{t("roster.actions")}</VisuallyHidden>
          </th>
        </tr>
      </thead>
      <tbody>
        {rows.map((entry) => (
          <RosterRow key={entry.athleteId} entry={entry} onManage={onManage} />
        ))}
      </tbody>
    </table>
  );
}

const RosterRow = memo(
  ({ entry, onManage }: Pick<RosterTableProps, "onManage"> & { entry: RosterEntry }): ReactNode => {
    const { t } = useTranslation(["coach", "ui"]);
    const format = useFormat();
    const { athleteId, name, figures, week, lastActivity, sync, ailing } = entry;

    const cell = (column: Column, children: ReactNode): ReactNode => (
      <td data-label={t(`roster.column.${column}`)}>{children}</td>
    );
    const against = (done: number, planned: number, show: (amount: number) => string): string =>
      planned > 0 ? t("roster.done", { done: show(done), planned: show(planned) }) : show(done);
    const judged = (value: string, badge: ReactNode): ReactNode => (
      <>
        <b>{value}</b>
        {badge}
      </>
    );

    return (
      <tr>
        <th scope="row">
          <Link to={`/athletes/${athleteId}`}>{name}</Link>
          {ailing && <Badge tone="bad">{t(`reason.${ailing}`)}</Badge>}
        </th>
        {cell(
          "fitness",
          <>
            <b>{format.number(figures.fitness)}</b>
            {figures.provisional && figures.fitness !== null && <Note>{t("ui:provisional")}</Note>}
            {figures.ramp !== null && <Note>{t("roster.ramp", { change: format.signed(figures.ramp) })}</Note>}
          </>,
        )}
        {cell("form", judged(format.signed(figures.form), <FormBadge quiet day={figures} />))}
        {cell("ratio", judged(format.number(figures.acwr, 2), <RatioBadge quiet day={figures} />))}
        {cell("risk", judged(format.number(figures.injuryRisk.score), <RiskBadge quiet day={figures} />))}
        {cell(
          "week",
          <>
            <span className={css.week}>
              {week.planned > 0 ? t("roster.done", week) : t("roster.noPlan")}
              {week.planned > 0 && <Meter share={week.done / week.planned} />}
            </span>
            <Note>{t("load", { load: against(week.load, week.plannedLoad, format.number) })}</Note>
            <Note>
              {against(week.activeS / 3600, week.plannedDurationS / 3600, (hours) => format.number(hours, 1))}&nbsp;h
              {week.missed > 0 && ` · ${t("roster.missed", { count: week.missed })}`}
            </Note>
          </>,
        )}
        {cell(
          "last",
          lastActivity ? (
            <Link to={`/activities/${lastActivity.id}`} className={css.last}>
              <SportIcon sport={lastActivity.sport} size={17} />
              {format.ago(lastActivity.startTime)}
            </Link>
          ) : (
            UNKNOWN
          ),
        )}
        {cell(
          "sync",
          <>
            <SyncBadge quiet state={sync.state} />
            <Note>{sync.connections.map(({ providerLabel }) => providerLabel).join(", ")}</Note>
          </>,
        )}
        <td>
          <button type="button" aria-label={t("roster.manage", { name })} onClick={() => onManage(entry)}>
            <IconDots size={18} aria-hidden />
          </button>
        </td>
      </tr>
    );
  },
);
