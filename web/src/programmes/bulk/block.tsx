import { Group, NativeSelect, SegmentedControl, TextInput } from "@mantine/core";
import type { ReactNode } from "react";
import { useTranslation } from "react-i18next";
import { api, type BodyOf } from "../../api/api.ts";
import { type Athlete, choicesOf } from "../../coach/planner/team.tsx";
import { isDate } from "../../format/days.ts";
import { AmountField } from "../../ui/amount-field.tsx";
import { Dialog } from "../../ui/dialog.tsx";
import { Form } from "../../ui/form.tsx";
import { Note } from "../../ui/layout.tsx";
import { SportSelect } from "../../ui/sport-select.tsx";
import { type BulkChange, useChangeForm } from "./outcome.ts";
import { Preview } from "./preview.tsx";

const ACTIONS = ["shift", "scale", "clear"] as const;

interface Values {
  athleteId: string;
  action: (typeof ACTIONS)[number];
  from: string;
  to: string;
  sport: NonNullable<BodyOf<"POST /v1/athletes/{id}/plans/clear">["sport"]> | "";
  days: number | string;
  direction: "later" | "earlier";
  percent: number | string;
}

function send(
  { athleteId, action, from, to, sport, days, direction, percent }: Values,
  preview: boolean,
): Promise<BulkChange> {
  const call = { params: { id: athleteId }, query: { preview } };
  const block = { from, to: to || undefined, sport: sport || undefined };
  if (action === "clear") return api.call("POST /v1/athletes/{id}/plans/clear", { ...call, body: block });
  if (action === "scale") {
    return api.call("POST /v1/athletes/{id}/plans/scale", { ...call, body: { ...block, percent: Number(percent) } });
  }
  const body = { ...block, days: Number(days) * (direction === "later" ? 1 : -1) };
  return api.call("POST /v1/athletes/{id}/plans/shift", { ...call, body });
}

interface BlockProps {
  /** To choose from. */
  athletes: Athlete[];
  from: string;
  onClose(): void;
}

export function AdjustBlock({ athletes, from, onClose }: BlockProps): ReactNode {
  const { t } = useTranslation(["programmes", "ui"]);
  const [first, second] = athletes;
  const initial: Values = {
    athleteId: second ? "" : (first?.id ?? ""),
    action: "shift",
    from,
    to: "",
    sport: "",
    days: 7,
    direction: "later",
    percent: 80,
  };
  const form = useChangeForm(initial, send, onClose);
  const { values } = form;
  const { action } = values;
  const amount = { shift: values.days, scale: values.percent, clear: true }[action];
  return (
    <Dialog title={second || !first ? t("block.title") : t("block.titleOf", { name: first.name })} onClose={onClose}>
      <Form form={form} submit={t(`block.submit.${action}`)} danger={action === "clear"} onCancel={onClose}>
        {second && (
          <NativeSelect
            label={t("athlete")}
            required
            data={[{ value: "", label: "" }, ...choicesOf(athletes)]}
            {...form.field("athleteId")}
          />
        )}
        <SegmentedControl
          aria-label={t("block.action")}
          data={ACTIONS.map((value) => ({ value, label: t(`block.${value}`) }))}
          value={action}
          onChange={form.field("action").onChange}
        />
        <Group grow align="flex-start">
          <TextInput type="date" label={t("block.from")} required {...form.field("from")} />
          <TextInput type="date" label={t("block.to")} {...form.field("to")} />
        </Group>
        {action === "shift" && (
          <Group grow align="flex-start">
            <AmountField label={t("block.days")} required allowDecimal={false} {...form.field("days")} />
            <NativeSelect
              label={t("block.direction")}
              data={(["later", "earlier"] as const).map((value) => ({ value, label: t(`block.${value}`) }))}
              {...form.field("direction")}
            />
          </Group>
        )}
        <Group grow align="flex-start">
          {action === "scale" && (
            <AmountField label={t("block.percent")} unit="%" required allowDecimal={false} {...form.field("percent")} />
          )}
          <SportSelect label={t("ui:plan.sport")} any={t("block.allSports")} {...form.field("sport")} />
        </Group>
        <Note>{t(`block.note.${action}`)}</Note>
        {values.athleteId && isDate(values.from) && !!amount && (
          <Preview of={values} ask={() => send(values, true)} athletes={athletes} />
        )}
      </Form>
    </Dialog>
  );
}
