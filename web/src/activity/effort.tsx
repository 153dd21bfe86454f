import { Button, Group } from "@mantine/core";
import type { ReactNode } from "react";
import { useTranslation } from "react-i18next";
import { api } from "../api/api.ts";
import { useAction } from "../api/queries.ts";
import type { Activity } from "../ui/activity-row.tsx";
import { Note } from "../ui/layout.tsx";
import { toastError } from "../ui/toast.tsx";
import css from "./activity.module.css";

const WORDS = [
  "rest",
  "easy",
  "easy",
  "moderate",
  "moderate",
  "hard",
  "hard",
  "veryHard",
  "veryHard",
  "veryHard",
  "maximal",
] as const;
const RATINGS = [1, 2, 3, 4, 5, 6, 7, 8, 9, 10];

interface EffortScaleProps {
  value: number | null;
  onChange(value: number | null): void;
}

export function EffortScale({ value, onChange }: EffortScaleProps): ReactNode {
  const { t } = useTranslation("activity");
  const worded = (rating: number): string => `${rating}, ${t(`effort.${WORDS[Math.round(rating)] ?? "maximal"}`)}`;
  return (
    <div>
      <fieldset className={css.scale} aria-label={t("effort.title")}>
        {RATINGS.map((rating) => (
          <button
            type="button"
            key={rating}
            aria-label={worded(rating)}
            aria-pressed={rating === value}
            onClick={() => onChange(rating)}
          >
            {rating}
          </button>
        ))}
      </fieldset>
      <Group justify="space-between" mih={28} mt={4}>
        <Note>{value === null ? t("effort.scale") : worded(value)}</Note>
        {value !== null && (
          <Button variant="subtle" size="compact-sm" onClick={() => onChange(null)}>
            {t("effort.clear")}
          </Button>
        )}
      </Group>
    </div>
  );
}

/** Saves at a touch. */
export function Effort({ activity: { id, rpe } }: { activity: Activity }): ReactNode {
  const rate = useAction(
    (rating: number | null) => api.call("PATCH /v1/activities/{id}", { params: { id }, body: { rpe: rating } }),
    { onError: toastError },
  );
  return <EffortScale value={rate.isPending ? rate.variables : rpe} onChange={rate.mutate} />;
}

const FEELS = ["veryWeak", "weak", "normal", "strong", "veryStrong"] as const;

/** Saves at a touch, and a second touch takes it back. */
export function Feel({ activity }: { activity: Activity }): ReactNode {
  const { t } = useTranslation("activity");
  const rate = useAction(
    (feel: number | null) => api.call("PATCH /v1/activities/{id}", { params: { id: activity.id }, body: { feel } }),
    { onError: toastError },
  );
  const value = rate.isPending ? rate.variables : activity.feel;
  return (
    <fieldset className={`${css.scale} ${css.feel}`}>
      <legend>{t("feel.title")}</legend>
      {FEELS.map((word, index) => (
        <button
          type="button"
          key={word}
          aria-pressed={index + 1 === value}
          onClick={() => rate.mutate(index + 1 === value ? null : index + 1)}
        >
          {t(`feel.${word}`)}
        </button>
      ))}
    </fieldset>
  );
}
