import { memo, type ReactNode } from "react";
import { stretchesOf, totalsOf } from "../../../../src/training/steps/totals.ts";
import { NO_THRESHOLDS } from "../../../../src/training/thresholds.ts";
import { useFormat } from "../../format/use-format.ts";
import { StepProfile } from "../../steps/profile.tsx";
import { planTargets } from "../../ui/plan-targets.ts";
import { SportIcon } from "../../ui/sport-icon.tsx";
import type { Workout } from "./editor.tsx";
import css from "./library.module.css";
import type { Picking } from "./placing.ts";

interface WorkoutCardProps {
  workout: Workout;
  tag: string | undefined;
  picking: Picking;
}

export function WorkoutCard({ workout, tag, picking: { picked, pick, dragged } }: WorkoutCardProps): ReactNode {
  const isPicked = picked?.id === workout.id;
  return (
    <button
      type="button"
      className={css.card}
      title={workout.workout}
      aria-pressed={isPicked}
      onClick={() => pick(isPicked ? null : workout)}
      draggable
      onDragStart={({ dataTransfer }) => {
        dataTransfer.setData("application/x-lapwing-workout", workout.id);
        dragged.current = workout;
      }}
      onDragEnd={() => {
        dragged.current = null;
      }}
    >
      <Summary workout={workout} tag={tag} />
    </button>
  );
}

const Summary = memo(function Summary({ workout, tag }: { workout: Workout; tag?: string }): ReactNode {
  const format = useFormat();
  const { name, sport, steps } = workout;
  const stretches = stretchesOf(steps, sport, NO_THRESHOLDS);
  const [amount] = planTargets({ ...totalsOf(stretches, sport), sport }, format);
  return (
    <>
      <strong>{name}</strong>
      <StepProfile stretches={stretches} height={28} />
      <span>
        <SportIcon sport={sport} size={14} /> {[amount, tag].filter(Boolean).join(" · ")}
      </span>
    </>
  );
});
