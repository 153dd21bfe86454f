import { Group, Textarea, TextInput } from "@mantine/core";
import type { ComponentProps, ReactNode } from "react";
import { useTranslation } from "react-i18next";
import { hasAmounts } from "../../../src/training/steps/flatten.ts";
import type { BodyOf, ItemOf } from "../api/api.ts";
import { amountInField } from "../format/amount.ts";
import type { Format } from "../format/format.ts";
import { useFormat } from "../format/use-format.ts";
import { WorkoutField } from "../steps/lazy-field.tsx";
import { AmountField } from "./amount-field.tsx";
import type { FormState } from "./form.tsx";
import { Note } from "./layout.tsx";
import { SportSelect } from "./sport-select.tsx";

// What a workout asks for, whether it is on a calendar or in a programme.

type Amount = "durationS" | "distanceM" | "load";
type Words = "name" | "notes" | "workout";
type Sport = BodyOf<"POST /v1/plans">["sport"];
type Plan = ItemOf<"GET /v1/plans">;

/** In minutes and in the reader's unit of distance. */
type Typed = Record<Words, string> & Record<Amount, number | string> & { sport: Sport };

export function typedOf(plan: Pick<Plan, Amount | Words | "sport" | "steps"> | undefined, format: Format): Typed {
  const stated = plan?.steps && hasAmounts(plan.steps) ? undefined : plan;
  return {
    sport: (plan?.sport ?? "run") as Sport,
    name: plan?.name ?? "",
    notes: plan?.notes ?? "",
    workout: plan?.workout ?? "",
    durationS: amountInField(stated?.durationS, 60),
    distanceM: amountInField(stated?.distanceM, format.distanceUnit(plan?.sport).metres),
    load: amountInField(stated?.load),
  };
}

export function askedIn(values: Typed, format: Format): Pick<Plan, Amount | Words> & { sport: Sport } {
  return {
    sport: values.sport,
    name: values.name.trim() || null,
    notes: values.notes.trim() || null,
    workout: values.workout.trim() || null,
    durationS: Number(values.durationS) * 60 || null,
    distanceM: Number(values.distanceM) * format.distanceUnit(values.sport).metres || null,
    load: Number(values.load) || null,
  };
}

interface PlanFieldsProps {
  form: FormState<Typed>;
  doer?: ComponentProps<typeof WorkoutField>["doer"];
  /** Beside the sport: when it is to be done. */
  children: ReactNode;
}

export function PlanFields({ form, doer, children }: PlanFieldsProps): ReactNode {
  const { t } = useTranslation();
  const format = useFormat();
  const unit = format.distanceUnit(form.values.sport);

  function changeSport(sport: Sport): void {
    const distanceM = amountInField(Number(form.values.distanceM) * unit.metres, format.distanceUnit(sport).metres);
    form.set({ sport, distanceM });
  }

  return (
    <>
      <TextInput
        label={t("plan.name")}
        placeholder={t("plan.nameExample")}
        maxLength={200}
        data-autofocus
        {...form.field("name")}
      />
      <Group grow align="flex-start">
        <SportSelect
          label={t("plan.sport")}
          {...form.field("sport")}
          onChange={(event) => changeSport(event.currentTarget.value as Sport)}
        />
        {children}
      </Group>
      <WorkoutField sport={form.values.sport} doer={doer} {...form.field("workout")}>
        <div>
          <Group grow align="flex-start" mb={6}>
            <AmountField label={t("plan.minutes")} {...form.field("durationS")} />
            <AmountField
              label={t("plan.distance")}
              aria-label={`${t("plan.distance")} (${unit.label})`}
              unit={unit.label}
              allowDecimal={unit.metres > 1}
              {...form.field("distanceM")}
            />
            <AmountField label={t("figure.load")} {...form.field("load")} />
          </Group>
          <Note>{t("plan.targetsNote")}</Note>
        </div>
      </WorkoutField>
      <Textarea label={t("plan.notes")} rows={2} maxLength={4000} {...form.field("notes")} />
    </>
  );
}
