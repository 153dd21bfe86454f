import { Group, NativeSelect } from "@mantine/core";
import type { ReactNode } from "react";
import { useTranslation } from "react-i18next";
import { api } from "../../api/api.ts";
import { inBatches } from "../../api/batches.ts";
import { addDays } from "../../format/days.ts";
import { useFormat } from "../../format/use-format.ts";
import { Dialog } from "../../ui/dialog.tsx";
import { Form, useForm } from "../../ui/form.tsx";
import { Note } from "../../ui/layout.tsx";
import { toast } from "../../ui/toast.tsx";
import { athletesIn, choicesOf, type Team, WhoSelect } from "./team.tsx";

const WEEKS_EACH_WAY = 12;

export function CopyWeek({
  team,
  who,
  monday,
  onClose,
}: {
  team: Team;
  who: string;
  monday: string;
  onClose(): void;
}): ReactNode {
  const { t } = useTranslation("coach");
  const format = useFormat();
  const weeks = Array.from({ length: 2 * WEEKS_EACH_WAY + 1 }, (_, index) => {
    const value = addDays(monday, (index - WEEKS_EACH_WAY) * 7);
    return { value, label: format.dayRange(value, addDays(value, 6)) };
  });

  const form = useForm(
    { from: monday, to: addDays(monday, 7), fromAthleteId: "", who },
    async ({ from, to, fromAthleteId, who }) => {
      let count = 0;
      for (const athleteIds of inBatches(athletesIn(team, who).map(({ id }) => id))) {
        const body = { athleteIds, from, to, fromAthleteId: fromAthleteId || undefined };
        count += (await api.call("POST /v1/plans/copy-week", { body })).items.length;
      }
      return count;
    },
    (count) => {
      toast(count > 0 ? t("copy.done", { count }) : t("copy.nothing"));
      onClose();
    },
  );

  return (
    <Dialog title={t("copy.title")} onClose={onClose}>
      <Form form={form} submit={t("copy.submit")} onCancel={onClose}>
        <Group grow align="flex-start">
          <NativeSelect label={t("copy.from")} data={weeks} data-autofocus {...form.field("from")} />
          <NativeSelect
            label={t("copy.whose")}
            data={[{ value: "", label: t("copy.own") }, ...choicesOf(team.athletes)]}
            {...form.field("fromAthleteId")}
          />
        </Group>
        <Group grow align="flex-start">
          <NativeSelect label={t("copy.to")} data={weeks} {...form.field("to")} />
          <WhoSelect team={team} label={t("copy.for")} {...form.field("who")} />
        </Group>
        <Note>{t("copy.note")}</Note>
      </Form>
    </Dialog>
  );
}
