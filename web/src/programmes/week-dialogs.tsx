import { Button, Group, NativeSelect, Stack } from "@mantine/core";
import type { ReactNode } from "react";
import { useTranslation } from "react-i18next";
import { useFormat } from "../format/use-format.ts";
import { Dialog } from "../ui/dialog.tsx";
import { Form, useForm } from "../ui/form.tsx";
import { Note } from "../ui/layout.tsx";
import { Notice } from "../ui/states.tsx";
import type { Editing } from "./editing.ts";
import {
  clearWeek,
  type Gesture,
  insertWeek,
  MOST_WEEKS,
  type Programme,
  percentsOf,
  type Repetition,
  removeWeek,
  repeatWeek,
  scaleWeek,
  weekOf,
} from "./layout.ts";
import { Bars } from "./volume.tsx";

interface WeekProps {
  programme: Programme;
  week: number;
  editing: Editing;
  onClose(): void;
}

const GROWTHS = [0, 2, 3, 4, 5, 6, 8, 10];
const SCALES = [50, 60, 70, 75, 80, 85, 90, 95, 105, 110, 115, 120, 125, 150];

function weeksBetween(first: number, last: number): string[] {
  return Array.from({ length: last - first + 1 }, (_, at) => String(first + at));
}

export function RepeatWeek({ programme, week, editing, onClose }: WeekProps): ReactNode {
  const { t } = useTranslation("programmes");
  const format = useFormat();
  const used = new Set([...programme.plans, ...programme.marks].map(({ day }) => weekOf(day)));
  const next = Math.min(week + 1, MOST_WEEKS);
  // By default it fills the empty weeks that follow.
  const lastEmpty = Math.min(programme.weeks.length, ...[...used].filter((one) => one > week).map((one) => one - 1));
  const initial = {
    first: String(next),
    last: String(Math.max(next, lastEmpty)),
    growth: "0",
    lighterEvery: "0",
    taperWeeks: "0",
  };
  const repetitionOf = (values: typeof initial): Repetition => ({
    week,
    first: Number(values.first),
    last: Math.max(Number(values.first), Number(values.last)),
    growth: Number(values.growth),
    lighterEvery: Number(values.lighterEvery),
    taperWeeks: Number(values.taperWeeks),
  });
  const form = useForm(initial, (values) => editing.save(repeatWeek(repetitionOf(values))), onClose);
  const repetition = repetitionOf(form.values);
  const percents = percentsOf(repetition);
  const replaced = [...percents.keys()].filter((one) => used.has(one)).length;
  const shape = weeksBetween(1, Math.max(week, repetition.last)).map((one) =>
    Number(one) === week ? 100 : (percents.get(Number(one)) ?? 0),
  );
  const choices = (values: number[], label: (count: number) => string): { value: string; label: string }[] =>
    values.map((count) => ({ value: String(count), label: count === 0 ? t("repeat.none") : label(count) }));

  return (
    <Dialog title={t("weeks.repeat", { week })} onClose={onClose}>
      <Form form={form} submit={t("repeat.submit")} onCancel={onClose}>
        <Group grow align="flex-start">
          <NativeSelect
            label={t("repeat.first")}
            data={weeksBetween(1, MOST_WEEKS)}
            data-autofocus
            {...form.field("first")}
          />
          <NativeSelect
            label={t("repeat.last")}
            data={weeksBetween(repetition.first, MOST_WEEKS)}
            {...form.field("last")}
            value={repetition.last}
          />
        </Group>
        <NativeSelect
          label={t("repeat.growth")}
          data={choices(GROWTHS, (percent) => t("repeat.aWeek", { percent: format.percent(percent / 100) }))}
          {...form.field("growth")}
        />
        <Group grow align="flex-start">
          <NativeSelect
            label={t("repeat.lighter")}
            data={choices([0, 3, 4, 5], (weeks) => t("repeat.every", { weeks }))}
            {...form.field("lighterEvery")}
          />
          <NativeSelect
            label={t("repeat.taper")}
            data={choices([0, 1, 2, 3], (count) => t("length", { count }))}
            {...form.field("taperWeeks")}
          />
        </Group>
        <div>
          <Note>{t("repeat.shape", { week })}</Note>
          <Bars values={shape} colour="var(--series-green)" label={(percent) => format.number(percent)} />
        </div>
        {replaced > 0 && <Notice tone="warn">{t("repeat.replaces", { count: replaced })}</Notice>}
      </Form>
    </Dialog>
  );
}

export function WeekActions({ programme, week, editing, onClose }: WeekProps): ReactNode {
  const { t } = useTranslation("programmes");
  const format = useFormat();
  const form = useForm({ percent: "80" }, ({ percent }) => editing.save(scaleWeek(week, Number(percent))), onClose);
  const { length } = programme.weeks;
  function button(label: string, gesture: Gesture, disabled: boolean): ReactNode {
    function onClick(): void {
      editing.apply(gesture);
      onClose();
    }
    return (
      <Button variant="default" disabled={disabled} onClick={onClick}>
        {label}
      </Button>
    );
  }
  return (
    <Dialog title={t("week", { week })} onClose={onClose}>
      <Stack gap="xs" mb="lg">
        {button(t("actions.insertBefore"), insertWeek(week), length >= MOST_WEEKS)}
        {button(t("actions.insertAfter"), insertWeek(week + 1), length >= MOST_WEEKS)}
        {button(t("actions.clear"), clearWeek(week), false)}
        {button(t("actions.remove"), removeWeek(week), length === 1)}
      </Stack>
      <Form form={form} submit={t("block.submit.scale")} onCancel={onClose}>
        <NativeSelect
          label={t("actions.scale")}
          description={t("block.note.steps")}
          data={SCALES.map((percent) => ({ value: String(percent), label: format.percent(percent / 100) }))}
          {...form.field("percent")}
        />
      </Form>
    </Dialog>
  );
}
