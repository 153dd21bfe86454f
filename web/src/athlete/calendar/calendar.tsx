import { ActionIcon, Button, Group, SegmentedControl } from "@mantine/core";
import { useMediaQuery } from "@mantine/hooks";
import { IconChevronLeft, IconChevronRight, IconPlus } from "@tabler/icons-react";
import { useNavigate, useSearch } from "@tanstack/react-router";
import type { ReactNode } from "react";
import { useTranslation } from "react-i18next";
import { SetSportsButton } from "../../activity/set-sports.tsx";
import { api } from "../../api/api.ts";
import { useAction } from "../../api/queries.ts";
import { addDays, daysBetween, isDate, mondayOf } from "../../format/days.ts";
import { useFormat } from "../../format/use-format.ts";
import { DateJump } from "../../ui/date-jump.tsx";
import { Panel } from "../../ui/layout.tsx";
import { Loaded } from "../../ui/states.tsx";
import { toast, toastError } from "../../ui/toast.tsx";
import { AthletePage, aboutAthlete, useAthlete } from "../athlete-page.tsx";
import { AddMenu } from "./add-menu.tsx";
import { Agenda } from "./agenda.tsx";
import { Board } from "./board.tsx";
import css from "./calendar.module.css";
import { DayCards } from "./cards.tsx";
import { DayGrid } from "./day-grid.tsx";
import { isBlank, useDays, type View } from "./days.ts";
import { Deleted } from "./deleted.tsx";

const firstOfMonth = (date: string): string => `${date.slice(0, 8)}01`;

/** Spanish writes months and weekdays in lower case, except at the head of a title. */
const capitalised = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

/** The days on show, and a day in each neighbouring period. */
function periodOf(view: View, date: string): { from: string; count: number; before: string; after: string } {
  if (view === "week") return { from: mondayOf(date), count: 7, before: addDays(date, -7), after: addDays(date, 7) };
  const first = firstOfMonth(date);
  const [from, after] = [mondayOf(first), firstOfMonth(addDays(first, 31))];
  return { from, count: Math.ceil(daysBetween(from, after) / 7) * 7, before: firstOfMonth(addDays(first, -1)), after };
}

/** From here a week fits across the screen. The same width is in board.module.css. */
const WIDE = "(min-width: 1200px)";

/** The chosen day may be below the fold, where choosing it would seem to do nothing. */
function revealChosen(): void {
  document.getElementById("chosen-day")?.scrollIntoView({ block: "nearest" });
}

export default aboutAthlete(function Calendar(): ReactNode {
  const { t } = useTranslation("athlete");
  const format = useFormat();
  const navigate = useNavigate();
  const { id, today, pathTo } = useAthlete();
  const search: Record<string, unknown> = useSearch({ strict: false });
  const view: View = search.view === "week" ? "week" : "month";
  const date = isDate(search.date) ? search.date : today;
  const { from, count, before, after } = periodOf(view, date);
  const isWide = useMediaQuery(WIDE, false, { getInitialValueInEffect: false });
  const days = useDays(from, count);
  const chosen = days.data?.find((day) => day.date === date);
  const show = (change: { view?: string; date?: string }): unknown =>
    navigate({ to: pathTo("calendar"), search: { view, date, ...change }, replace: true, resetScroll: false });

  const controls = (
    <Group gap={6}>
      <ActionIcon variant="default" size={36} aria-label={t("calendar.earlier")} onClick={() => show({ date: before })}>
        <IconChevronLeft size={18} />
      </ActionIcon>
      <Button variant="default" px="sm" onClick={() => show({ date: today })}>
        {t("today.title")}
      </Button>
      <ActionIcon variant="default" size={36} aria-label={t("calendar.later")} onClick={() => show({ date: after })}>
        <IconChevronRight size={18} />
      </ActionIcon>
      <DateJump date={date} onJump={(date) => show({ date })} />
      <SegmentedControl
        aria-label={t("calendar.view")}
        value={view}
        onChange={(value) => show({ view: value })}
        data={(["week", "month"] as const).map((value) => ({ value, label: t(`calendar.${value}`) }))}
      />
    </Group>
  );
  const title = view === "week" ? format.dayRange(from, addDays(from, 6)) : capitalised(format.day(date, "month"));
  function choose(day: string): void {
    show({ date: day });
    revealChosen();
  }
  const add = (
    <AddMenu date={date}>
      <Button variant="default" leftSection={<IconPlus size={16} />}>
        {t("calendar.add")}
      </Button>
    </AddMenu>
  );
  return (
    <AthletePage title={t("tab.calendar")} width="full" actions={add}>
      <Panel title={title} actions={controls}>
        <Loaded query={days}>
          {(loaded) =>
            isWide || view === "week" ? (
              <Board days={loaded} view={view} chosen={date} onChoose={choose} />
            ) : (
              <DayGrid days={loaded} view={view} chosen={date} onChoose={revealChosen} />
            )
          }
        </Loaded>
        {view === "week" && days.data?.some(({ plans }) => plans.length > 0) && <CopyWeek from={from} />}
      </Panel>
      {(isWide || view === "month") && (
        <div id="chosen-day" className={css.chosen}>
          <Panel title={capitalised(format.day(date, "long"))} actions={add}>
            {chosen &&
              (isWide || isBlank(chosen) ? (
                <Agenda day={chosen} empty={t("calendar.empty")} />
              ) : (
                <DayCards day={chosen} inFull />
              ))}
          </Panel>
        </div>
      )}
      <SetSportsButton athleteId={id} />
      <Deleted range={{ from, to: addDays(from, count - 1) }} />
    </AthletePage>
  );
});

function CopyWeek({ from }: { from: string }): ReactNode {
  const { t } = useTranslation("athlete");
  const { id } = useAthlete();
  const copy = useAction(
    () => api.call("POST /v1/plans/copy-week", { body: { athleteIds: [id], from, to: addDays(from, 7) } }),
    { onDone: ({ items }) => toast(t("calendar.copied", { count: items.length })), onError: toastError },
  );
  return (
    <Button variant="light" size="compact-sm" mt="sm" loading={copy.isPending} onClick={() => copy.mutate()}>
      {t("calendar.copy")}
    </Button>
  );
}
