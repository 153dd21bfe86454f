import { SimpleGrid, TextInput } from "@mantine/core";
import type { ReactNode } from "react";
import { useTranslation } from "react-i18next";
import { THRESHOLD_LIMITS } from "../../../../src/training/thresholds.ts";
import { DurationField } from "../../activity/duration-field.tsx";
import { type ThresholdField, thresholdText } from "../../activity/measures.ts";
import { useFormat } from "../../format/use-format.ts";
import { AmountField } from "../../ui/amount-field.tsx";
import { Dialog } from "../../ui/dialog.tsx";
import { Form, useForm } from "../../ui/form.tsx";
import { Note } from "../../ui/layout.tsx";
import { toast } from "../../ui/toast.tsx";
import { useAthlete } from "../athlete-page.tsx";
import { amendEntry, type Entry, FIELDS } from "./entries.ts";

export function ThresholdEditor({ entry, onClose }: { entry?: Entry; onClose(): void }): ReactNode {
  const { t } = useTranslation(["athlete", "activity", "ui"]);
  const format = useFormat();
  const { id, today } = useAthlete();
  const [run, swim] = [format.paceUnit("run"), format.paceUnit("swim")];
  /** Paces are typed over the reader's distance, and stored over a metric one. */
  const paces: Partial<Record<ThresholdField, { label: string; factor: number }>> = {
    runPaceSPerKm: { label: run.label, factor: run.metres / 1000 },
    swimPaceSPer100m: { label: swim.label, factor: swim.metres / 100 },
  };
  const factorOf = (field: ThresholdField): number => paces[field]?.factor ?? 1;
  const initial = Object.fromEntries(
    FIELDS.map((field) => [field, Math.round((entry?.[field] ?? 0) * factorOf(field)) || ""]),
  ) as Record<ThresholdField, number | string>;

  const form = useForm(
    { date: entry?.date ?? today, ...initial },
    (values, onlyChanged) => {
      const stored = (field: ThresholdField): number | null =>
        values[field] === "" ? null : Number(values[field]) / factorOf(field);
      return amendEntry(
        id,
        values.date,
        onlyChanged(Object.fromEntries(FIELDS.map((field) => [field, stored(field)]))),
      );
    },
    () => {
      toast(t("thresholds.saved"));
      onClose();
    },
  );

  function faultIn(field: ThresholdField, complaint: string): string {
    const { min, max } = THRESHOLD_LIMITS[field];
    const value = Number(form.values[field]) / factorOf(field);
    if (value >= min && value <= max) return complaint;
    return t("thresholds.range", { min: thresholdText(field, min, format), max: thresholdText(field, max, format) });
  }

  return (
    <Dialog title={t("thresholds.enter")} onClose={onClose}>
      <Form form={form} onCancel={onClose}>
        <Note>{t("thresholds.enterNote")}</Note>
        <SimpleGrid cols={{ base: 1, xs: 2 }}>
          {FIELDS.map((field) => {
            const { error, ...input } = form.field(field);
            const props = { ...input, label: t(`activity:threshold.${field}`), error: error && faultIn(field, error) };
            const pace = paces[field];
            return pace ? (
              <DurationField key={field} {...props} label={`${props.label} /${pace.label}`} />
            ) : (
              <AmountField key={field} {...props} unit={field === "ftpW" ? "W" : t("activity:unit.bpm")} />
            );
          })}
        </SimpleGrid>
        <TextInput type="date" label={t("thresholds.from")} required disabled={!!entry} {...form.field("date")} />
      </Form>
    </Dialog>
  );
}
