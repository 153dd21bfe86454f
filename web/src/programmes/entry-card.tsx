import { IconNote, IconZzz } from "@tabler/icons-react";
import type { CSSProperties, ReactNode } from "react";
import { useTranslation } from "react-i18next";
import { hasAmounts } from "../../../src/training/steps/flatten.ts";
import { stretchesOf, totalsOf } from "../../../src/training/steps/totals.ts";
import { NO_THRESHOLDS } from "../../../src/training/thresholds.ts";
import board from "../coach/planner/board.module.css";
import { type Moving, movable } from "../coach/planner/movable.ts";
import { useFormat } from "../format/use-format.ts";
import { StepProfile } from "../steps/profile.tsx";
import { planTargets } from "../ui/plan-targets.ts";
import { SportIcon, sportColour } from "../ui/sport-icon.tsx";
import { type Entry, isMark, type PlanEntry } from "./layout.ts";

interface EntryCardProps {
  entry: Entry & { id: string };
  moving: Moving<Entry>;
  onOpen(entry: Entry): void;
}

export function EntryCard({ entry, moving, onOpen }: EntryCardProps): ReactNode {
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
