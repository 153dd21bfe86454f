import { Checkbox, Group, Input, NativeSelect, Textarea, TextInput } from "@mantine/core";
import { type ReactNode, useState } from "react";
import { useTranslation } from "react-i18next";
import { isIndoorKind, SPORTS, type Sport } from "../../../src/vocabulary/sport.ts";
import { LONGEST } from "../../../src/vocabulary/workout.ts";
import { api } from "../api/api.ts";
import { amountInField } from "../format/amount.ts";
import { useFormat } from "../format/use-format.ts";
import type { Activity } from "../ui/activity-row.tsx";
import { AmountField } from "../ui/amount-field.tsx";
import { Dialog } from "../ui/dialog.tsx";
import { Form, type OnlyChanged, useForm } from "../ui/form.tsx";
import { Note } from "../ui/layout.tsx";
import { toast } from "../ui/toast.tsx";
import { DurationField } from "./duration-field.tsx";
import { EffortScale } from "./effort.tsx";
import { KindField } from "./kind-field.tsx";
import { type LegSport, LegSports } from "./leg-sports.tsx";
import { anHourAgo, inZone, wallClockAt, withOffset } from "./wall-clock.ts";

/** An activity to change, or for whom and on what day to add one. */
type Target = Activity | { athleteId: string; timeZone: string; date?: string };

function startOf(target: Target): string {
  if ("id" in target) return wallClockAt(target.startTime, target.utcOffsetS);
  const recently = anHourAgo(target.timeZone);
  return target.date && target.date < recently.slice(0, 10) ? `${target.date}T12:00` : recently;
}

export function ActivityEditor({ target, onClose }: { target: Target; onClose(): void }): ReactNode {
  const { t } = useTranslation(["activity", "ui"]);
  const format = useFormat();
  const activity = "id" in target ? target : undefined;
  const byHand = activity?.recordings.every(({ source }) => source === "manual") ?? true;
  const initial = {
    name: activity?.name ?? "",
    sport: (activity?.sport ?? "run") as string,
    kind: activity?.kind ?? null,
    legs: (activity?.legs ?? []).map(({ sport, kind }, leg): LegSport => ({ leg, sport, kind })),
    description: activity?.description ?? "",
    startTime: startOf(target),
    activeS: amountInField(activity?.activeS),
    distanceM: amountInField(activity?.distanceM, format.distanceUnit(activity?.sport).metres),
    ascentM: amountInField(activity?.ascentM, format.heightUnit.metres),
    avgHr: amountInField(activity?.avgHr),
    indoor: activity?.legs[0]?.indoor ?? false,
    rpe: activity?.rpe ?? null,
  };

  const [opened] = useState(initial.legs);

  function save({ legs, ...values }: typeof initial, onlyChanged: OnlyChanged<typeof initial>): Promise<Activity> {
    const { startTime } = values;
    const body = {
      ...values,
      name: values.name.trim() || null,
      sport: values.sport as Sport,
      startTime: "id" in target ? withOffset(startTime, target.utcOffsetS) : inZone(startTime, target.timeZone),
      activeS: Number(values.activeS),
      distanceM: Number(values.distanceM) * format.distanceUnit(values.sport).metres || null,
      ascentM: Number(values.ascentM) * format.heightUnit.metres || null,
      avgHr: Number(values.avgHr) || null,
    };
    if (!activity) return api.call("POST /v1/athletes/{id}/activities", { params: { id: target.athleteId }, body });
    // What was left alone is not sent, so it is neither rounded nor pinned against the source's later edits.
    const changedLegs = legs.filter(
      ({ leg, sport, kind }) => sport !== opened[leg]?.sport || kind !== opened[leg]?.kind,
    );
    const changes = onlyChanged({ ...body, sport: body.sport || null, legs: changedLegs });
    return api.call("PATCH /v1/activities/{id}", { params: { id: activity.id }, body: changes });
  }

  function toastJoined({ id, recordings }: Activity): void {
    // If there are several, they are all alike.
    const entries = recordings.filter(({ source }) => source === "manual");
    const recordingIds = (activity?.recordings ?? entries.slice(-1)).map((recording) => recording.id);
    toast(t("editor.joined"), {
      label: t("editor.keepApart"),
      act: () => api.call("POST /v1/activities/{id}/split", { params: { id }, body: { recordingIds } }),
    });
  }

  const form = useForm(initial, save, (saved) => {
    if (byHand && saved.recordings.length > (activity?.recordings.length ?? 1)) toastJoined(saved);
    else toast(activity ? t("ui:state.saved") : t("editor.added", { date: format.day(saved.localDate, "long") }));
    onClose();
  });
  const unit = format.distanceUnit(form.values.sport);
  const sports = SPORTS.filter((sport) => sport !== "transition" || sport === initial.sport);

  function changeSport(sport: string): void {
    const { metres } = format.distanceUnit(sport);
    const { distanceM } = form.values;
    form.set({
      sport,
      kind: null,
      distanceM: metres === unit.metres ? distanceM : amountInField(Number(distanceM) * unit.metres, metres),
    });
  }

  return (
    <Dialog title={t(activity ? "editor.edit" : "editor.add")} onClose={onClose}>
      <Form form={form} onCancel={onClose}>
        <TextInput label={t("ui:plan.name")} maxLength={200} data-autofocus {...form.field("name")} />
        {opened.length > 1 ? (
          <LegSports value={form.values.legs} onChange={(legs) => form.set({ legs })} />
        ) : (
          <>
            <NativeSelect
              label={t("ui:plan.sport")}
              data={[
                ...sports.map((value) => ({ value, label: t(`ui:sport.${value}`) })),
                ...(byHand ? [] : [{ value: "", label: t("editor.asRecorded") }]),
              ]}
              {...form.field("sport")}
              onChange={(event) => changeSport(event.currentTarget.value)}
            />
            <KindField sport={form.values.sport} value={form.values.kind} onChange={(kind) => form.set({ kind })} />
          </>
        )}
        <Textarea
          label={t("editor.description")}
          maxLength={LONGEST.description}
          autosize
          minRows={2}
          maxRows={8}
          {...form.field("description")}
        />
        {byHand ? (
          <>
            <TextInput type="datetime-local" label={t("field.start")} required {...form.field("startTime")} />
            <DurationField label={t("field.duration")} hours {...form.field("activeS")} />
            <Group grow align="flex-start" gap="xs">
              <AmountField
                label={t("measure.distance")}
                unit={unit.label}
                allowDecimal={unit.metres > 1}
                {...form.field("distanceM")}
              />
              <AmountField
                label={t("measure.ascent")}
                unit={format.heightUnit.label}
                allowDecimal={false}
                {...form.field("ascentM")}
              />
              <AmountField label={t("laps.avgHr")} unit={t("unit.bpm")} {...form.field("avgHr")} />
            </Group>
            <Checkbox
              label={t("field.indoor")}
              disabled={form.values.kind !== null}
              checked={form.values.kind ? isIndoorKind(form.values.kind) : form.values.indoor}
              onChange={(event) => form.set({ indoor: event.currentTarget.checked })}
            />
            <Input.Wrapper label={t("effort.title")} labelElement="div">
              <EffortScale value={form.values.rpe} onChange={(rpe) => form.set({ rpe })} />
            </Input.Wrapper>
          </>
        ) : (
          <Note>{t("editor.recorded")}</Note>
        )}
      </Form>
    </Dialog>
  );
}
