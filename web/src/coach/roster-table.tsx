import { VisuallyHidden } from "@mantine/core";
import { IconArrowDown, IconArrowUp, IconDots, IconFlag } from "@tabler/icons-react";
import { Link } from "@tanstack/react-router";
import { memo, type ReactNode, useDeferredValue } from "react";
import { useTranslation } from "react-i18next";
import { daysBetween } from "../format/days.ts";
import { UNKNOWN } from "../format/format.ts";
import { useFormat } from "../format/use-format.ts";
import { RecoveryLine } from "../recovery/line.tsx";
import { Badge, FormBadge, isInDoubt, RatioBadge, SyncBadge } from "../ui/badges.tsx";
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
    const { athleteId, name, figures, week, lastActivity, sync, ailing, mainSport, offToday, nextRace } = entry;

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
          {offToday?.kind === "rest" && <Badge>{t("roster.rest")}</Badge>}
          {offToday?.kind === "away" && (
            <span className={css.away} title={offToday.text ?? undefined}>
              {t("roster.away", { date: format.day(offToday.endDate, "short") })}
            </span>
          )}
          {nextRace && (
            <Link to={`/athletes/${athleteId}/races`} className={css.race} title={nextRace.name}>
              <IconFlag size={13} role="img" aria-label={nextRace.name} />
              {t("roster.raceIn", { count: daysBetween(figures.date, nextRace.date) })}
            </Link>
          )}
        </th>
        {cell(
          "distance",
          mainSport ? (
            <>
              <b className={css.distance}>
                <SportIcon sport={mainSport} size={15} />
                {format.distance(week.distanceM, mainSport)}
              </b>
              {week.plannedDistanceM > 0 && (
                <Note>{t("roster.of", { planned: format.distance(week.plannedDistanceM, mainSport) })}</Note>
              )}
            </>
          ) : (
            UNKNOWN
          ),
        )}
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
          "fitness",
          <>
            <b>{format.number(figures.fitness)}</b>
            {figures.provisional && figures.fitness !== null && <Note>{t("ui:provisional")}</Note>}
            {figures.ramp !== null && <Note>{t("roster.ramp", { change: format.signed(figures.ramp) })}</Note>}
          </>,
        )}
        {cell("form", judged(format.signed(figures.form), <FormBadge quiet day={figures} />))}
        {cell("ratio", judged(format.number(figures.acwr, 2), <RatioBadge quiet day={figures} />))}
        {cell("risk", <Risk day={figures} />)}
        {cell(
          "sync",
          <>
            <SyncBadge quiet state={sync.state} />
            <Note>{sync.connections.map(({ providerLabel }) => providerLabel).join(", ")}</Note>
          </>,
        )}
        {entry.recovery && (
          <td className={css.recovery}>
            <RecoveryLine of={entry.recovery} today={figures.date} inRoster />
          </td>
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

/** Plain unless it is raised. Over unknown days a low score is no all-clear, so it is not shown. */
function Risk({ day }: { day: RosterEntry["figures"] }): ReactNode {
  const { t } = useTranslation();
  const { score, band } = day.injuryRisk;
  const inDoubt = isInDoubt(day, "injuryRisk");
  const verdict = inDoubt ? t("daysMissing") : band ? t(`risk.${band}`) : t("notAssessed");
  const isRaised = band === "moderate" || band === "high";
  return (
    <span title={verdict} className={css.risk}>
      {isRaised ? (
        <Badge tone={band === "high" ? "bad" : "warn"}>{score}</Badge>
      ) : !inDoubt && score !== null ? (
        score
      ) : (
        UNKNOWN
      )}
      <VisuallyHidden>{verdict}</VisuallyHidden>
    </span>
  );
}
