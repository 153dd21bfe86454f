import { ActionIcon, Group } from "@mantine/core";
import { IconCopy, IconDots, IconNote, IconPlus, IconZzz } from "@tabler/icons-react";
import { type CSSProperties, type DragEvent, type ReactNode, useRef, useState } from "react";
import { useTranslation } from "react-i18next";
import { hasAmounts } from "../../../src/training/steps/flatten.ts";
import { stretchesOf, totalsOf } from "../../../src/training/steps/totals.ts";
import { NO_THRESHOLDS } from "../../../src/training/thresholds.ts";
import type { Workout } from "../coach/library/editor.tsx";
import type { Picking } from "../coach/library/placing.ts";
import board from "../coach/planner/board.module.css";
import { type Moving, movable } from "../coach/planner/movable.ts";
import { useFormat } from "../format/use-format.ts";
import { StepProfile } from "../steps/profile.tsx";
import { Note } from "../ui/layout.tsx";
import { planTargets } from "../ui/plan-targets.ts";
import { SportIcon, sportColour } from "../ui/sport-icon.tsx";
import type { Editing } from "./editing.ts";
import { EntryEditor, type EntryTarget } from "./entry-editor.tsx";
import { add, change, type Entry, isMark, type PlanEntry, type Programme } from "./layout.ts";
import css from "./programmes.module.css";
import { distancesOf } from "./volume.tsx";
import { RepeatWeek, WeekActions } from "./week-dialogs.tsx";
import { WEEKDAYS, weekdayName } from "./weekdays.ts";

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
  const [open, setOpen] = useState<{ dialog: "repeat" | "actions"; week: number } | null>(null);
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

  function drop(event: DragEvent, days: number[]): void {
    event.preventDefault();
    const [workout, entry, [day, another]] = [picking.dragged.current, dragged.current, days];
    if (workout) place(workout, days);
    else if (entry && (event.altKey || another))
      editing.apply(
        add(
          entry,
          days.filter((one) => one !== entry.day),
        ),
      );
    else if (entry && day !== entry.day) editing.apply(change(entry.id, { day }));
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
                {weekdayName(weekday, format)}
                {days.length > 0 && addButton(t("weeks.addToEvery", { day: weekdayName(weekday, format) }), days)}
              </div>
            );
          })}
          <div>{t("weeks.total")}</div>
        </div>
        {weeks.map((week) => (
          <section key={week} className={board.lane} aria-label={t("week", { week })}>
            <div className={css.heading}>
              <h2>{t("week", { week })}</h2>
              <Group gap={0}>
                {(
                  [
                    ["repeat", IconCopy],
                    ["actions", IconDots],
                  ] as const
                ).map(([dialog, Icon]) => (
                  <ActionIcon
                    key={dialog}
                    variant="subtle"
                    color="gray"
                    size={32}
                    aria-label={t(`weeks.${dialog}`, { week })}
                    title={t(`weeks.${dialog}`, { week })}
                    onClick={() => setOpen({ dialog, week })}
                  >
                    <Icon size={17} />
                  </ActionIcon>
                ))}
              </Group>
            </div>
            {WEEKDAYS.map((weekday) => {
              const day = (week - 1) * 7 + weekday;
              const name = weekdayName(weekday, format);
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
      {target && <EntryEditor target={target} weeks={weeks} editing={editing} onClose={() => setTarget(null)} />}
      {open?.dialog === "repeat" && (
        <RepeatWeek {...{ programme, editing }} week={open.week} onClose={() => setOpen(null)} />
      )}
      {open?.dialog === "actions" && (
        <WeekActions {...{ programme, editing }} week={open.week} onClose={() => setOpen(null)} />
      )}
    </>
  );
}

interface EntryCardProps {
  entry: Entry & { id: string };
  moving: Moving<Entry>;
  onOpen(entry: Entry): void;
}

function EntryCard({ entry, moving, onOpen }: EntryCardProps): ReactNode {
  const { t } = useTranslation("programmes");
  return (
    <button
      type="button"
      className={board.plan}
      style={{ "--sport": "sport" in entry ? sportColour(entry.sport) : "var(--series-grey)" } as CSSProperties}
      aria-describedby="weeks-help"
      onClick={() => onOpen(entry)}
      {...movable(entry, moving)}
    >
      {isMark(entry) ? (
        <span>
          {entry.kind === "rest" ? <IconZzz size={14} aria-hidden /> : <IconNote size={14} aria-hidden />}{" "}
          {entry.text ?? t("entry.rest")}
        </span>
      ) : (
        <Asked entry={entry} />
      )}
    </button>
  );
}

function Asked({ entry }: { entry: PlanEntry }): ReactNode {
  const { t } = useTranslation();
  const format = useFormat();
  const { name, sport, steps } = entry;
  const stretches = steps && hasAmounts(steps) ? stretchesOf(steps, sport, NO_THRESHOLDS) : null;
  const amounts = stretches ? { ...totalsOf(stretches, sport), load: null } : { ...entry, estimated: [] };
  const all = planTargets({ ...amounts, sport }, format);
  const stated = all.filter((amount) => !amount.startsWith("~"));
  return (
    <>
      <strong>{name ?? t(`sport.${sport}`)}</strong>
      <span>
        <SportIcon sport={sport} size={14} /> {(stated.length > 0 ? stated : all).join(" · ")}
      </span>
      {stretches && stretches.length > 1 && <StepProfile stretches={stretches} height={16} />}
    </>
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
