import { Anchor, Button, Group, NativeSelect, Textarea, TextInput } from "@mantine/core";
import { IconPlus, IconSend } from "@tabler/icons-react";
import { Link, useNavigate, useParams } from "@tanstack/react-router";
import { type ReactNode, useState } from "react";
import { useTranslation } from "react-i18next";
import { api } from "../api/api.ts";
import { useAction, useApi } from "../api/queries.ts";
import { Library } from "../coach/library/library.tsx";
import { usePicking } from "../coach/library/placing.ts";
import { LibraryToggle } from "../coach/library/toggle.tsx";
import { useTeam } from "../coach/planner/team.tsx";
import { useFormat } from "../format/use-format.ts";
import { Confirm, Dialog } from "../ui/dialog.tsx";
import { Form, useForm } from "../ui/form.tsx";
import { Page, Panel } from "../ui/layout.tsx";
import { Loaded } from "../ui/states.tsx";
import { toast, toastError } from "../ui/toast.tsx";
import { Assign } from "./assign.tsx";
import { Assignments } from "./assignments.tsx";
import { RecentChanges } from "./bulk/recent.tsx";
import { useEditing } from "./editing.ts";
import { insertWeek, MOST_WEEKS, type Programme } from "./layout.ts";
import { WeeklyVolume } from "./volume.tsx";
import { WEEKDAYS, weekdayName } from "./weekdays.ts";
import { Weeks } from "./weeks.tsx";

export default function ProgrammePage(): ReactNode {
  const { t } = useTranslation("programmes");
  const { id = "" } = useParams({ strict: false });
  const programme = useApi("GET /v1/programmes/{id}", { params: { id } });
  if (programme.data) return <Editor key={id} programme={programme.data} />;
  return (
    <Page title={t("title")} width="full">
      <Loaded query={programme}>{() => null}</Loaded>
    </Page>
  );
}

function Editor({ programme }: { programme: Programme }): ReactNode {
  const { t } = useTranslation(["programmes", "steps", "ui"]);
  const { id, name, notes, weeks, plans } = programme;
  const [dialog, setDialog] = useState<"assign" | "details" | null>(null);
  const [browsing, setBrowsing] = useState(plans.length === 0);
  const editing = useEditing(id);
  const picking = usePicking();
  const team = useTeam().data;
  const assignments = useApi("GET /v1/programmes/{id}/assignments", { params: { id } }).data?.items;

  const actions = (
    <>
      <Button variant="default" onClick={() => setDialog("details")}>
        {t("details.open")}
      </Button>
      <LibraryToggle open={browsing} picking={picking} onChange={setBrowsing} />
      <Button
        leftSection={<IconSend size={17} />}
        disabled={plans.length === 0 || !team}
        onClick={() => setDialog("assign")}
      >
        {t("assign.submit")}
      </Button>
    </>
  );
  const eyebrow = (
    <>
      <Anchor component={Link} to="/programmes" activeOptions={{ exact: true }} inherit underline="always">
        {t("title")}
      </Anchor>
      {` · ${t("length", { count: weeks.length })} · ${t("workouts", { count: plans.length })}`}
    </>
  );
  return (
    <Page title={name} eyebrow={eyebrow} lead={notes} actions={actions} width="full">
      <Panel title={t("volume.title")} note={plans.length > 0 && t("volume.note")}>
        <WeeklyVolume programme={programme} />
      </Panel>
      {team && !!assignments?.length && (
        <Assignments programmeId={id} assignments={assignments} athletes={team.athletes} />
      )}
      {browsing && <Library picking={picking} />}
      <Weeks programme={programme} editing={editing} picking={picking} />
      <Group>
        <Button
          variant="default"
          leftSection={<IconPlus size={17} />}
          disabled={weeks.length >= MOST_WEEKS}
          onClick={() => editing.apply(insertWeek(MOST_WEEKS + 1))}
        >
          {t("weeks.addWeek")}
        </Button>
      </Group>
      {team && <RecentChanges of={{ programmeId: id }} athletes={team.athletes} />}
      {team && dialog === "assign" && <Assign programme={programme} team={team} onClose={() => setDialog(null)} />}
      {dialog === "details" && <Details programme={programme} onClose={() => setDialog(null)} />}
    </Page>
  );
}

function Details({ programme, onClose }: { programme: Programme; onClose(): void }): ReactNode {
  const { t } = useTranslation(["programmes", "ui"]);
  const { id, name, notes, days, firstWeekday, plans, marks } = programme;
  const format = useFormat();
  const navigate = useNavigate();
  const [deleting, setDeleting] = useState(false);
  const form = useForm(
    { name, notes: notes ?? "", firstWeekday: String(firstWeekday) },
    (values, onlyChanged) =>
      api.call("PATCH /v1/programmes/{id}", {
        params: { id },
        body: onlyChanged({ ...values, notes: values.notes.trim() || null, firstWeekday: Number(values.firstWeekday) }),
      }),
    onClose,
  );
  const copy = useAction(
    () =>
      api.call("POST /v1/programmes", {
        body: { name: t("details.copyOf", { name }).slice(0, 200), notes, days, firstWeekday, plans, marks },
      }),
    { onError: toastError, onDone: (made) => navigate({ to: `/programmes/${made.id}` }) },
  );

  async function remove(): Promise<void> {
    await api.call("DELETE /v1/programmes/{id}", { params: { id } });
    await navigate({ to: "/programmes" });
    const act = (): Promise<unknown> => api.call("POST /v1/programmes/{id}/restore", { params: { id } });
    toast(t("details.deleted"), { label: t("ui:action.undo"), act });
  }
  if (deleting) {
    return (
      <Confirm title={name} action={t("details.delete")} onConfirm={remove} onClose={onClose}>
        {t("details.deleteWarning")}
      </Confirm>
    );
  }
  const aside = (
    <>
      <Button variant="subtle" color="red" px="xs" onClick={() => setDeleting(true)}>
        {t("ui:action.delete")}
      </Button>
      <Button variant="subtle" px="xs" loading={copy.isPending} onClick={() => copy.mutate()}>
        {t("details.copy")}
      </Button>
    </>
  );
  return (
    <Dialog title={t("details.open")} onClose={onClose}>
      <Form form={form} onCancel={onClose} aside={aside}>
        <TextInput label={t("ui:plan.name")} required maxLength={200} data-autofocus {...form.field("name")} />
        <Textarea label={t("ui:plan.notes")} rows={3} maxLength={4000} {...form.field("notes")} />
        <NativeSelect
          label={t("details.firstWeekday")}
          description={t("details.firstWeekdayNote")}
          data={WEEKDAYS.map((value) => ({ value: String(value), label: weekdayName(value, 1, format) }))}
          {...form.field("firstWeekday")}
        />
      </Form>
    </Dialog>
  );
}
