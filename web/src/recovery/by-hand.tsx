import { Button, Group, TextInput } from "@mantine/core";
import { type ReactNode, useState } from "react";
import { useTranslation } from "react-i18next";
import type { Measure } from "../../../src/vocabulary/recovery.ts";
import { api } from "../api/api.ts";
import { useAction, useApi } from "../api/queries.ts";
import { useAthlete } from "../athlete/athlete-page.tsx";
import { isDate } from "../format/days.ts";
import { AmountField } from "../ui/amount-field.tsx";
import { Dialog } from "../ui/dialog.tsx";
import { Form, useForm } from "../ui/form.tsx";
import { Note } from "../ui/layout.tsx";
import { Loaded } from "../ui/states.tsx";
import { toast, toastError } from "../ui/toast.tsx";
import type { RecoveryDay } from "./days.ts";
import { useWords } from "./words.ts";

const SOURCE = "manual";

/** An entry replaces the one of its date, so the form always starts from that. */
export function ByHand({ date: first, onClose }: { date: string; onClose(): void }): ReactNode {
  const { t } = useTranslation("recovery");
  const { params, today } = useAthlete();
  const [date, setDate] = useState(first);
  const query = { from: date, to: date };
  const stored = useApi("GET /v1/athletes/{id}/recovery", { params, query }, { enabled: isDate(date) });
  return (
    <Dialog title={t("byHand.title")} onClose={onClose}>
      <TextInput
        type="date"
        label={t("nights.date")}
        mb="md"
        max={today}
        value={date}
        onChange={({ currentTarget }) => setDate(currentTarget.value)}
      />
      {isDate(date) && (
        <Loaded query={stored}>{({ items: [day] }) => day && <Values key={date} day={day} onClose={onClose} />}</Loaded>
      )}
    </Dialog>
  );
}

function Values({ day, onClose }: { day: RecoveryDay; onClose(): void }): ReactNode {
  const { t, weightUnit } = useWords();
  const { t: ui } = useTranslation();
  const params = { id: useAthlete().id, source: SOURCE, date: day.date };
  const own = day.readings.filter(({ source }) => source === SOURCE);
  const entered = (measure: Measure): number | undefined => own.find((one) => one.measure === measure)?.value;
  const [sleepS, weightKg] = [entered("sleepS"), entered("weightKg")];

  // Fields have the API's names, so that each shows the complaint about it. `sleepS` holds hours.
  const form = useForm<
    Record<"sleepS" | "minutes" | "hrvRmssdMs" | "restingHr" | "weightKg", number | string>,
    unknown
  >(
    {
      sleepS: sleepS ? Math.floor(sleepS / 3600) : "",
      minutes: sleepS ? Math.round((sleepS % 3600) / 60) : "",
      hrvRmssdMs: entered("hrvRmssdMs") ?? "",
      restingHr: entered("restingHr") ?? "",
      weightKg: weightKg ? Math.round((10 * weightKg) / weightUnit.kg) / 10 : "",
    },
    (values) => {
      const body = {
        sleepS: Number(values.sleepS) * 3600 + Number(values.minutes) * 60 || undefined,
        hrvRmssdMs: Number(values.hrvRmssdMs) || undefined,
        hrvSdnnMs: entered("hrvSdnnMs"),
        restingHr: Number(values.restingHr) || undefined,
        weightKg: Number(values.weightKg) * weightUnit.kg || undefined,
      };
      return api.call("PUT /v1/athletes/{id}/sources/{source}/days/{date}", { params, body });
    },
    onClose,
  );
  const remove = useAction(() => api.call("DELETE /v1/athletes/{id}/sources/{source}/days/{date}", { params }), {
    onDone() {
      toast(t("byHand.deleted"));
      onClose();
    },
    onError: toastError,
  });
  const deleteButton = own.length > 0 && (
    <Button variant="subtle" color="red" px="xs" loading={remove.isPending} onClick={() => remove.mutate()}>
      {ui("action.delete")}
    </Button>
  );
  return (
    <Form form={form} onCancel={onClose} aside={deleteButton}>
      <Group grow align="flex-start">
        <AmountField label={t("byHand.hours")} unit="h" {...form.field("sleepS")} />
        <AmountField label={t("byHand.minutes")} unit="min" allowDecimal={false} {...form.field("minutes")} />
      </Group>
      <Group grow align="flex-start">
        <AmountField label={t("byHand.hrv")} unit={t("unit.hrv")} {...form.field("hrvRmssdMs")} />
        <AmountField label={t("quantity.restingHr")} unit={t("unit.restingHr")} {...form.field("restingHr")} />
      </Group>
      <AmountField label={t("quantity.weight")} unit={weightUnit.label} {...form.field("weightKg")} />
      <Note>{t("byHand.note")}</Note>
    </Form>
  );
}
