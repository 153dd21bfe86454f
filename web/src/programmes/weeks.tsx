import { ActionIcon, Group } from "@mantine/core";
import { IconCopy, IconDots, IconPlus } from "@tabler/icons-react";
import { type DragEvent, type ReactNode, useRef, useState } from "react";
import { useTranslation } from "react-i18next";
import type { Workout } from "../coach/library/editor.tsx";
import type { Picking } from "../coach/library/placing.ts";
import board from "../coach/planner/board.module.css";
import { useFormat } from "../format/use-format.ts";
import { Note } from "../ui/layout.tsx";
import type { Editing } from "./editing.ts";
import { EntryCard } from "./entry-card.tsx";
import { EntryEditor, type EntryTarget } from "./entry-editor.tsx";
import { add, change, type Entry, type Programme } from "./layout.ts";
import css from "./programmes.module.css";
import { distancesOf } from "./volume.tsx";
import { RepeatWeek, WeekActions } from "./week-dialogs.tsx";
import { WEEKDAYS, weekdayName } from "./weekdays.ts";

type WeekDialog = "repeat" | "actions";

interface WeeksProps {
  programme: Programme;
  editing: Editing;
  picking: Picking;
}

/** The planner's board, with a lane for each week of a programme. */
export function Weeks({ programme, editing, picking }: WeeksProps): ReactNode {
  const { t } = useTranslation("programmes");
  const format = useFormat();
  const [target, setTarget] = useState<EntryTarget | null>(null);
  const [open, setOpen] = useState<{ dialog: WeekDialog; week: number } | null>(null);
  const [over, setOver] = useState<number | null>(null);
  const dragged = useRef<Entry>(null);
  const focused = useRef<string>(null);
  const entries = [...programme.marks, ...programme.plans];
  const weeks = programme.weeks.map((_, at) => at + 1);

  function place({ id: _, ...workout }: Workout, days: number[]): void {
    editing.apply(add({ ...workout, day: 0, durationS: null, distanceM: null, load: null }, days));
  }

  function addButton(where: string, days: number[]): ReactNode {
    const { picked } = picking;
    const label = picked ? `${where}: ${picked.name}` : where;
    return (
      <button
        type="button"
        className={board.add}
        aria-label={label}
        title={label}
        onClick={() => (picked ? place(picked, days) : setTarget({ days }))}
      >
        <IconPlus size={15} aria-hidden />
      </button>
    );
  }

  function moveOrCopy(entry: Entry, days: number[], copy: boolean): void {
    const otherDays = days.filter((day) => day !== entry.day);
    if (copy) editing.apply(add(entry, otherDays));
    else if (days[0] !== entry.day) editing.apply(change(entry.id, { day: days[0] }));
  }

  function drop(event: DragEvent, days: number[]): void {
    event.preventDefault();
    const workout = picking.dragged.current;
    if (workout) place(workout, days);
    else if (dragged.current) moveOrCopy(dragged.current, days, event.altKey || days.length > 1);
    picking.dragged.current = null;
    dragged.current = null;
    setOver(null);
  }

  const takesDrops = (days: number[]): Record<"onDragOver" | "onDragLeave" | "onDrop", (event: DragEvent) => void> => ({
    onDragOver(event) {
      if (!dragged.current && !picking.dragged.current) return;
      event.preventDefault();
      setOver(days.length === 1 ? (days[0] ?? null) : null);
    },
    onDragLeave: () => setOver(null),
    onDrop: (event) => drop(event, days),
  });

  function nudge({ id }: Entry, by: number): void {
    focused.current = id ?? null;
    editing.apply((layout) => {
      const day = ([...layout.plans, ...layout.marks].find((entry) => entry.id === id)?.day ?? 0) + by;
      return change(id, day >= 1 && day <= weeks.length * 7 ? { day } : {})(layout);
    });
  }

  return (
    <>
      <div className={board.board} data-placing={!!picking.picked}>
        <div className={board.days}>
          <div>{t("weeks.every")}</div>
          {WEEKDAYS.map((weekday) => {
            const days = weeks.map((week) => (week - 1) * 7 + weekday).filter((day) => day <= programme.days);
            return (
              <div key={weekday} {...takesDrops(days)}>
                {weekdayName(weekday, programme.firstWeekday, format)}
                {days.length > 0 &&
                  addButton(t("weeks.addToEvery", { day: weekdayName(weekday, programme.firstWeekday, format) }), days)}
              </div>
            );
          })}
          <div>{t("weeks.total")}</div>
        </div>
        {weeks.map((week) => (
          <section key={week} className={board.lane} aria-label={t("week", { week })}>
            <WeekHeading week={week} onOpen={(dialog) => setOpen({ dialog, week })} />
            {WEEKDAYS.map((weekday) => {
              const day = (week - 1) * 7 + weekday;
              const name = weekdayName(weekday, programme.firstWeekday, format);
              return (
                <fieldset
                  key={day}
                  aria-label={name}
                  className={board.day}
                  data-over={day === over}
                  {...takesDrops([day])}
                >
                  <time>{name}</time>
                  <div className={board.plans}>
                    {entries
                      .filter((entry) => entry.day === day)
                      .map((entry) => (
                        <EntryCard
                          key={entry.id}
                          entry={entry}
                          moving={{ dragged, focused, nudge }}
                          onOpen={setTarget}
                        />
                      ))}
                  </div>
                  {addButton(t("weeks.add", { week, day: name }), [day])}
                </fieldset>
              );
            })}
            <WeekTotal programme={programme} week={week} />
          </section>
        ))}
      </div>
      <div id="weeks-help" className={board.help}>
        <Note>{t("weeks.help")}</Note>
      </div>
      {target && (
        <EntryEditor
          {...{ target, weeks, editing }}
          firstWeekday={programme.firstWeekday}
          onClose={() => setTarget(null)}
        />
      )}
      {open?.dialog === "repeat" && (
        <RepeatWeek {...{ programme, editing }} week={open.week} onClose={() => setOpen(null)} />
      )}
      {open?.dialog === "actions" && (
        <WeekActions {...{ programme, editing }} week={open.week} onClose={() => setOpen(null)} />
      )}
    </>
  );
}

function WeekHeading({ week, onOpen }: { week: number; onOpen(dialog: WeekDialog): void }): ReactNode {
  const { t } = useTranslation("programmes");
  const button = (dialog: WeekDialog, icon: ReactNode): ReactNode => {
    const label = t(`weeks.${dialog}`, { week });
    return (
      <ActionIcon
        variant="subtle"
        color="gray"
        size={32}
        aria-label={label}
        title={label}
        onClick={() => onOpen(dialog)}
      >
        {icon}
      </ActionIcon>
    );
  };
  return (
    <div className={css.heading}>
      <h2>{t("week", { week })}</h2>
      <Group gap={0}>
        {button("repeat", <IconCopy size={17} />)}
        {button("actions", <IconDots size={17} />)}
      </Group>
    </div>
  );
}

function WeekTotal({ programme, week }: { programme: Programme; week: number }): ReactNode {
  const { t } = useTranslation("programmes");
  const format = useFormat();
  const [total, before] = [programme.weeks[week - 1], programme.weeks[week - 2]];
  const distanceM = distancesOf(programme)[week - 1];
  if (!total?.count) return <div className={board.outlook} />;
  const time = format.duration(total.durationS);
  const load = format.number(total.load);
  const percent = before?.load ? format.signed((total.load / before.load - 1) * 100) : null;
  return (
    <div className={board.outlook}>
      <b>{distanceM ? format.distance(distanceM, programme.mainSport ?? undefined) : time}</b>
      {!!distanceM && <Note>{time}</Note>}
      <Note>{percent ? t("weeks.change", { load, percent }) : t("weeks.load", { load })}</Note>
    </div>
  );
}
