import { Button, Group, NativeSelect, SegmentedControl, Textarea } from "@mantine/core";
import type { ReactNode } from "react";
import { useTranslation } from "react-i18next";
import { useFormat } from "../format/use-format.ts";
import { Dialog } from "../ui/dialog.tsx";
import { Form, useForm } from "../ui/form.tsx";
import { Note } from "../ui/layout.tsx";
import { askedIn, PlanFields, typedOf } from "../ui/plan-fields.tsx";
import type { Editing } from "./editing.ts";
import { add, change, type Entry, isMark, weekOf } from "./layout.ts";
import { WEEKDAYS, weekdayName } from "./weekdays.ts";

/** An entry to change, or the days that a new one is for. */
export type EntryTarget = Entry | { days: number[] };

const KINDS = ["workout", "rest", "note"] as const;

interface EntryEditorProps {
  target: EntryTarget;
  weeks: number[];
  firstWeekday: number;
  editing: Editing;
  onClose(): void;
}

export function EntryEditor({ target, weeks, firstWeekday, editing, onClose }: EntryEditorProps): ReactNode {
  const { t } = useTranslation(["programmes", "ui"]);
  const format = useFormat();
  const [entry, days] = "days" in target ? [undefined, target.days] : [target, [target.day]];
  const [mark, plan] = entry && isMark(entry) ? [entry] : [undefined, entry];
  const [day = 1] = days;
  const initial = {
    ...typedOf(plan, format),
    kind: (mark?.kind ?? "workout") as (typeof KINDS)[number],
    text: mark?.text ?? "",
    week: String(weekOf(day)),
    weekday: String(((day - 1) % 7) + 1),
  };

  const form = useForm(
    initial,
    (values, onlyChanged) => {
      const { kind, text, week, weekday } = values;
      const day = (Number(week) - 1) * 7 + Number(weekday);
      const asked = kind === "workout" ? askedIn(values, format) : { kind, text: text.trim() || null };
      // The server reads the steps from the text.
      const reread = kind === "workout" && values.workout !== initial.workout && { steps: null };
      if (entry) return editing.save(change(entry.id, { ...onlyChanged(asked), ...reread, day }));
      return editing.save(
        add("kind" in asked ? { ...asked, day } : { ...asked, steps: null, day }, days.length > 1 ? days : [day]),
      );
    },
    onClose,
  );
  const { kind } = form.values;

  const when = (
    <>
      <NativeSelect label={t("entry.week")} data={weeks.map(String)} {...form.field("week")} />
      <NativeSelect
        label={t("entry.day")}
        data={WEEKDAYS.map((value) => ({ value: String(value), label: weekdayName(value, firstWeekday, format) }))}
        {...form.field("weekday")}
      />
    </>
  );
  function remove(): void {
    editing.apply(change(entry?.id, null));
    onClose();
  }
  const aside = entry && (
    <Button variant="subtle" color="red" px="xs" onClick={remove}>
      {t("ui:action.delete")}
    </Button>
  );
  return (
    <Dialog title={entry ? t(`entry.${kind}`) : t("entry.create")} onClose={onClose} wide>
      <Form form={form} onCancel={onClose} aside={aside}>
        {!entry && (
          <SegmentedControl
            aria-label={t("entry.kind")}
            data={KINDS.map((value) => ({ value, label: t(`entry.${value}`) }))}
            value={kind}
            onChange={form.field("kind").onChange}
          />
        )}
        {days.length > 1 && <Note>{t("entry.everyWeek", { day: weekdayName(day, firstWeekday, format) })}</Note>}
        {kind === "workout" ? (
          <PlanFields form={form}>{days.length === 1 && when}</PlanFields>
        ) : (
          <>
            {days.length === 1 && <Group grow>{when}</Group>}
            <Textarea
              label={t("entry.text")}
              required={kind === "note"}
              rows={2}
              maxLength={2000}
              {...form.field("text")}
            />
          </>
        )}
      </Form>
    </Dialog>
  );
}
