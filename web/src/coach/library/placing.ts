import { type DragEvent, type RefObject, useRef, useState } from "react";
import { useTranslation } from "react-i18next";
import { api } from "../../api/api.ts";
import { useAction } from "../../api/queries.ts";
import { useFormat } from "../../format/use-format.ts";
import { assignPlan, plannedSentence } from "../../ui/plan-editor.tsx";
import { toast, toastError } from "../../ui/toast.tsx";
import type { Workout } from "./editor.tsx";

/** A workout on its way from the library to a day: dragged or, by touch or keyboard, picked and then put. */
export interface Picking {
  dragged: RefObject<Workout | null>;
  picked: Workout | null;
  pick(workout: Workout | null): void;
}

export interface Placing extends Picking {
  place(workout: Workout, to: { athleteIds: string[]; date: string }): void;
}

export function usePicking(): Picking {
  const dragged = useRef<Workout>(null);
  const [picked, pick] = useState<Workout | null>(null);
  return { dragged, picked, pick };
}

export function usePlacing(): Placing {
  const { t } = useTranslation();
  const format = useFormat();
  const picking = usePicking();
  const planning = useAction(
    ({ id: _, athleteIds, ...plan }: Workout & { athleteIds: string[]; date: string }) => assignPlan(athleteIds, plan),
    {
      onError: toastError,
      onDone: (plans, { date }) =>
        toast(plannedSentence(plans, format.day(date, "long")), {
          label: t("action.undo"),
          async act() {
            for (const { id } of plans) await api.call("DELETE /v1/plans/{id}", { params: { id } });
          },
        }),
    },
  );
  return { ...picking, place: (workout, to) => planning.mutate({ ...workout, ...to }) };
}

/** Props that let an element take a workout that is dropped on it. */
export function takesWorkouts(
  { dragged, place }: Placing,
  to: { athleteIds: string[]; date: string },
): Record<"onDragOver" | "onDrop", (event: DragEvent) => void> {
  return {
    onDragOver(event) {
      if (dragged.current) event.preventDefault();
    },
    onDrop(event) {
      event.preventDefault();
      if (dragged.current) place(dragged.current, to);
      dragged.current = null;
    },
  };
}
