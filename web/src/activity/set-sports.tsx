import { Button, Checkbox, Group, NativeSelect, Stack } from "@mantine/core";
import { type ReactNode, useState } from "react";
import { useTranslation } from "react-i18next";
import { type Kind, SPORTS, type Sport } from "../../../src/vocabulary/sport.ts";
import { api } from "../api/api.ts";
import { inBatches } from "../api/batches.ts";
import { usePages } from "../api/queries.ts";
import { useFormat } from "../format/use-format.ts";
import type { Activity } from "../ui/activity-row.tsx";
import { Dialog } from "../ui/dialog.tsx";
import { Form, useForm } from "../ui/form.tsx";
import { Note } from "../ui/layout.tsx";
import { Outline } from "../ui/outline.tsx";
import { Loaded, More } from "../ui/states.tsx";
import { toast } from "../ui/toast.tsx";
import css from "./activity.module.css";
import { KindField } from "./kind-field.tsx";

const CHOICES = SPORTS.filter((sport) => sport !== "transition");
const AT_ONCE = 100;

/** Opens a list in which to set the sport of many workouts at once. */
export function SetSportsButton({ athleteId }: { athleteId: string }): ReactNode {
  const { t } = useTranslation("activity");
  const [open, setOpen] = useState(false);
  return (
    <Group justify="flex-end">
      <Button variant="subtle" size="compact-sm" onClick={() => setOpen(true)}>
        {t("sports.title")}
      </Button>
      {open && <SetSports athleteId={athleteId} onClose={() => setOpen(false)} />}
    </Group>
  );
}

function SetSports({ athleteId, onClose }: { athleteId: string; onClose(): void }): ReactNode {
  const { t } = useTranslation(["activity", "ui"]);
  const params = { id: athleteId };
  const [shown, setShown] = useState("unsure");
  const sport = CHOICES.find((one) => one === shown);
  const query = { ...(sport ? { sport } : { sportUnsure: true }), limit: AT_ONCE };
  const list = usePages("GET /v1/athletes/{id}/activities", { params, query });

  const initial = { activityIds: [] as string[], sport: "run" as Sport, kind: null as Kind | null };
  async function save({ activityIds, ...choice }: typeof initial): Promise<number> {
    for (const batch of inBatches(activityIds, AT_ONCE)) {
      const body = { ...choice, activityIds: batch };
      await api.call("POST /v1/athletes/{id}/activities/sport", { params, body });
    }
    return activityIds.length;
  }
  // It stays open, since the rest of the list is often another sport.
  const form = useForm(initial, save, (count) => {
    toast(count > 0 ? t("sports.done", { count }) : t("sports.noneChosen"));
    form.set({ activityIds: [] });
  });
  const chosen = form.values.activityIds;

  return (
    <Dialog title={t("sports.title")} onClose={onClose} wide>
      <Form form={form} submit={t("sports.set", { count: chosen.length })}>
        <NativeSelect
          label={t("sports.show")}
          data={[
            { value: "unsure", label: t("sports.unsure") },
            ...CHOICES.map((value) => ({ value, label: t(`ui:sport.${value}`) })),
          ]}
          value={shown}
          onChange={(event) => {
            setShown(event.currentTarget.value);
            form.set({ activityIds: [] });
          }}
        />
        <Loaded query={list} empty={<Note>{t("sports.none")}</Note>}>
          {(activities) => (
            <>
              <Checkbox
                label={t("sports.all")}
                checked={chosen.length === activities.length}
                onChange={({ currentTarget }) =>
                  form.set({ activityIds: currentTarget.checked ? activities.map(({ id }) => id) : [] })
                }
              />
              <Checkbox.Group aria-label={t("sports.show")} className={css.choices} {...form.field("activityIds")}>
                <Stack gap="sm">
                  {activities.map((activity) => (
                    <Choice key={activity.id} activity={activity} />
                  ))}
                </Stack>
                <More of={list} />
              </Checkbox.Group>
            </>
          )}
        </Loaded>
        <Group grow gap="xs">
          <NativeSelect
            label={t("ui:plan.sport")}
            data={CHOICES.map((value) => ({ value, label: t(`ui:sport.${value}`) }))}
            {...form.field("sport")}
            onChange={(event) => form.set({ sport: event.currentTarget.value as Sport, kind: null })}
          />
          <KindField sport={form.values.sport} value={form.values.kind} onChange={(kind) => form.set({ kind })} />
        </Group>
      </Form>
    </Dialog>
  );
}

/** Speed, whatever the sport, since that is what tells a run from a ride. */
function Choice({ activity }: { activity: Activity }): ReactNode {
  const { t } = useTranslation(["activity", "ui"]);
  const format = useFormat();
  const { id, name, sport, sportInferred, localDate, distanceM, activeS, outline } = activity;
  const facts = [
    sportInferred && `${t(`ui:sport.${sport}`)} (${t("ui:inferred")})`,
    distanceM && format.distance(distanceM, sport),
    format.duration(activeS),
    distanceM && activeS && format.pace(distanceM / activeS, "ride"),
  ];
  return (
    <Group justify="space-between" wrap="nowrap">
      <Checkbox
        value={id}
        label={[format.day(localDate, "dated"), name].filter(Boolean).join(" · ")}
        description={facts.filter(Boolean).join(" · ")}
      />
      <Outline points={outline} />
    </Group>
  );
}
