import { IconFlag, IconLuggage, IconMoon, IconNote } from "@tabler/icons-react";
import { type ReactNode, useState } from "react";
import { useTranslation } from "react-i18next";
import { mondayOf } from "../format/days.ts";
import { useFormat } from "../format/use-format.ts";
import css from "./chips.module.css";
import type { Mark, Race } from "./entries.ts";
import { MarkEditor, RaceEditor } from "./lazy-editors.tsx";

const ICONS = { rest: IconMoon, away: IconLuggage, note: IconNote };

interface OfDay {
  races: Race[];
  marks: Mark[];
}

/** Each opens its editor. Given the `date`, a mark of several days has its text only on the first, and on Mondays. */
export function Entries({ races, marks, date }: OfDay & { date?: string | undefined }): ReactNode {
  const { t } = useTranslation("season");
  const format = useFormat();
  const [open, setOpen] = useState<Race | Mark>();
  const onClose = (): void => setOpen(undefined);
  const chip = (entry: Race | Mark, icon: ReactNode, title: string, detail: string | null): ReactNode => (
    <button
      key={entry.id}
      type="button"
      className={css.chip}
      data-kind={"kind" in entry ? entry.kind : "race"}
      aria-haspopup="dialog"
      onClick={() => setOpen(entry)}
    >
      <span>
        {icon} {title}
      </span>
      {detail && <small>{detail}</small>}
    </button>
  );
  return (
    <>
      {races.map((race) => {
        const { name, priority, distanceM, sport, goalS } = race;
        const facts = [
          t("race.ranked", { priority }),
          distanceM && format.distance(distanceM, sport),
          goalS && format.clock(goalS),
        ];
        return chip(race, <IconFlag size={14} aria-hidden />, name, facts.filter(Boolean).join(" · "));
      })}
      {marks
        .filter((mark, at) => !repeatsRest(mark, at, marks))
        .map((mark) => {
          const Icon = ICONS[mark.kind];
          const isRepeat = date && date !== mark.startDate && date !== mondayOf(date);
          return chip(mark, <Icon size={14} aria-hidden />, t(`mark.${mark.kind}`), isRepeat ? null : mark.text);
        })}
      {open &&
        ("kind" in open ? (
          <MarkEditor target={open} {...{ onClose }} />
        ) : (
          <RaceEditor target={open} {...{ onClose }} />
        ))}
    </>
  );
}

/** Two programmes, or a programme and the athlete, may give one day off. It is shown once, unless each has its own words. */
function repeatsRest(mark: Mark, at: number, marks: Mark[]): boolean {
  const saysAsMuch = (other: Mark, place: number): boolean =>
    other.kind === "rest" && (other.text === mark.text ? place < at : mark.text === null);
  return mark.kind === "rest" && marks.some(saysAsMuch);
}

/** For a cell with no room for words. */
export function EntryIcons({ races, marks }: OfDay): ReactNode {
  const { t } = useTranslation("season");
  if (races.length + marks.length === 0) return null;
  return (
    <span className={css.icons}>
      {races.map(({ id, name }) => (
        <IconFlag key={id} size={16} color="var(--chestnut)" role="img" aria-label={name} />
      ))}
      {[...new Set(marks.map(({ kind }) => kind))].map((kind) => {
        const Icon = ICONS[kind];
        return <Icon key={kind} size={15} role="img" aria-label={t(`mark.${kind}`)} />;
      })}
    </span>
  );
}
