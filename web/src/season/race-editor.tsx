import { Button, Group, Input, NativeSelect, type NativeSelectProps, SegmentedControl, TextInput } from "@mantine/core";
import type { ReactNode } from "react";
import { useTranslation } from "react-i18next";
import { SPORTS } from "../../../src/vocabulary/sport.ts";
import { DurationField } from "../activity/duration-field.tsx";
import { api } from "../api/api.ts";
import { useAll } from "../api/queries.ts";
import { amountInField } from "../format/amount.ts";
import { addDays } from "../format/days.ts";
import { useFormat } from "../format/use-format.ts";
import { AmountField } from "../ui/amount-field.tsx";
import { Dialog } from "../ui/dialog.tsx";
import { Form, type OnlyChanged, useForm } from "../ui/form.tsx";
import { Note } from "../ui/layout.tsx";
import { toast } from "../ui/toast.tsx";
import { addForAll, DeleteEntry, ForAll } from "./editor-parts.tsx";
import type { Opening, Race } from "./entries.ts";

const RACE_SPORTS = [...SPORTS.filter((sport) => sport !== "transition"), "multisport"] as const;

export default function RaceEditor({ target, onClose }: { target: Race | Opening; onClose(): void }): ReactNode {
  const { t } = useTranslation(["season", "ui"]);
  const format = useFormat();
  const race = "id" in target ? target : undefined;
  const typed = (metres: number | null | undefined, sport: string | undefined): number | string =>
    amountInField(metres, format.distanceUnit(sport).metres, 3);
  const initial = {
    name: race?.name ?? "",
    date: target.date,
    sport: race?.sport ?? "run",
    priority: race?.priority ?? "A",
    distanceM: typed(race?.distanceM, race?.sport),
    goalS: (race?.goalS ?? "") as number | string,
    goal: race?.goal ?? "",
    activityId: race?.activityId ?? "",
  };

  async function save(values: typeof initial, onlyChanged: OnlyChanged<typeof initial>): Promise<void> {
    const { activityId, ...fields } = values;
    const body = {
      ...fields,
      distanceM: Math.round(Number(values.distanceM) * format.distanceUnit(values.sport).metres) || null,
      goalS: Number(values.goalS) || null,
      goal: values.goal.trim() || null,
    };
    if ("id" in target) {
      await api.call("PATCH /v1/races/{id}", {
        params: { id: target.id },
        body: onlyChanged({ ...body, activityId: activityId || null }),
      });
      return;
    }
    const count = await addForAll(target.athleteIds, (athleteIds) =>
      api.call("POST /v1/races", { body: { ...body, athleteIds } }),
    );
    if (count !== 1) toast(t("race.added", { count }));
  }

  const form = useForm(initial, save, onClose);
  const { sport, priority, distanceM } = form.values;
  const unit = format.distanceUnit(sport);
  const classics = [
    ["5K", 5000],
    ["10K", 10_000],
    [t("race.half"), 21_097],
    [t("race.marathon"), 42_195],
  ] as const;
  return (
    <Dialog title={t(race ? "race.edit" : "race.add")} onClose={onClose}>
      <Form form={form} onCancel={onClose} aside={race && <DeleteEntry kind="race" id={race.id} onDone={onClose} />}>
        {"athleteIds" in target && <ForAll {...target} />}
        <TextInput label={t("race.name")} required maxLength={200} data-autofocus {...form.field("name")} />
        <Group grow align="flex-start">
          <TextInput type="date" label={t("race.date")} required {...form.field("date")} />
          <NativeSelect
            label={t("race.sport")}
            data={RACE_SPORTS.map((value) => ({ value, label: t(`ui:sport.${value}`) }))}
            value={sport}
            onChange={({ currentTarget: { selectedIndex } }) => {
              const next = RACE_SPORTS[selectedIndex];
              form.set({ sport: next, distanceM: typed(Number(distanceM) * unit.metres, next) });
            }}
          />
        </Group>
        <div>
          <AmountField label={t("race.distance")} unit={unit.label} {...form.field("distanceM")} />
          <Group gap={6} mt={6}>
            {sport === "run" &&
              classics.map(([label, metres]) => (
                <Button
                  key={metres}
                  variant="light"
                  size="compact-sm"
                  onClick={() => form.set({ distanceM: typed(metres, sport) })}
                >
                  {label}
                </Button>
              ))}
          </Group>
        </div>
        <Input.Wrapper label={t("race.priority")} labelElement="div">
          <SegmentedControl
            fullWidth
            aria-label={t("race.priority")}
            value={priority}
            onChange={(value) => form.set({ priority: value })}
            data={["A", "B", "C"] as const}
          />
          <Note>{t(`race.priorities.${priority}`)}</Note>
        </Input.Wrapper>
        <DurationField label={t("race.goalTime")} hours {...form.field("goalS")} />
        <TextInput
          label={t("race.goalWords")}
          placeholder={t("race.goalExample")}
          maxLength={500}
          {...form.field("goal")}
        />
        {race && <ResultSelect race={race} {...form.field("activityId")} />}
      </Form>
    </Dialog>
  );
}

/** Takes no room until there is a workout on the day of the race, or next to it. */
function ResultSelect({ race, ...field }: { race: Race } & NativeSelectProps): ReactNode {
  const { t } = useTranslation(["season", "ui"]);
  const format = useFormat();
  const around = { params: { id: race.athleteId }, query: { from: addDays(race.date, -1), to: addDays(race.date, 1) } };
  const choices = (useAll("GET /v1/athletes/{id}/activities", around).data ?? []).map(
    ({ id, name, sport, localDate, distanceM }) => {
      const facts = [
        format.day(localDate, "short"),
        name ?? t(`ui:sport.${sport}`),
        distanceM && format.distance(distanceM, sport),
      ];
      return { value: id, label: facts.filter(Boolean).join(" · ") };
    },
  );
  if (choices.length === 0 && !race.activityId) return null;
  return (
    <NativeSelect label={t("race.result")} data={[{ value: "", label: t("race.likeliest") }, ...choices]} {...field} />
  );
}
