import { useRef, useState } from "react";
import { useTranslation } from "react-i18next";
import { hasAmounts } from "../../../../src/training/steps/flatten.ts";
import { api } from "../../api/api.ts";
import { useAction } from "../../api/queries.ts";
import { useFormat } from "../../format/use-format.ts";
import { type Plan, toastMoved } from "../../ui/plan-editor.tsx";
import { toast, toastError } from "../../ui/toast.tsx";

export interface Moves {
  /** The plan where it was last put, though the server may not have answered yet. */
  placed(plan: Plan): Plan;
  /** Moves it or, on another athlete's day, gives them a copy. */
  put(plan: Plan, to: { athleteId: string; date: string }): void;
}

/** Where steps give the amounts, the other athlete's are their own. */
function statedIn(
  { durationS, distanceM, load }: Pick<Plan, "durationS" | "distanceM" | "load">,
  steps: Plan["steps"],
): object {
  return steps && hasAmounts(steps) ? {} : { durationS, distanceM, load };
}

export function useMoves(): Moves {
  const { t } = useTranslation("coach");
  const format = useFormat();
  const [dates, setDates] = useState<Record<string, string | undefined>>({});
  const sending = useRef<Promise<unknown>>(Promise.resolve());

  // One at a time, or several quick presses of a key could reach the server out of order.
  const move = useAction(({ id, date }: { id: string; date: string }) => {
    const send = (): Promise<Plan> => api.call("PATCH /v1/plans/{id}", { params: { id }, body: { date } });
    const sent = sending.current.then(send, send);
    sending.current = sent;
    return sent;
  });
  const copy = useAction(
    ({ athleteId, date, sport, name, notes, workout, steps, ...amounts }: Plan) =>
      api.call("POST /v1/athletes/{id}/plans", {
        params: { id: athleteId },
        body: {
          date,
          sport: sport === "transition" ? "other" : sport,
          name,
          notes,
          workout,
          steps,
          ...statedIn(amounts, steps),
        },
      }),
    { onError: toastError, onDone: ({ date }) => toast(t("planner.copiedTo", { date: format.day(date, "long") })) },
  );

  return {
    placed: (plan) => ({ ...plan, date: dates[plan.id] ?? plan.date }),
    put(plan, { athleteId, date }) {
      const { id } = plan;
      if (athleteId !== plan.athleteId) return copy.mutate({ ...plan, athleteId, date });
      if (date === plan.date) return;
      setDates((before) => ({ ...before, [id]: date }));
      move
        .mutateAsync({ id, date })
        .then((moved) => toastMoved(plan, moved), toastError)
        .finally(() => setDates((before) => (before[id] === date ? { ...before, [id]: undefined } : before)));
    },
  };
}
