import { Button, Group, SegmentedControl, TextInput } from "@mantine/core";
import { IconBandage } from "@tabler/icons-react";
import { type ReactNode, useState } from "react";
import { useTranslation } from "react-i18next";
import { api, type ItemOf } from "../api/api.ts";
import { useAction, useAll } from "../api/queries.ts";
import { useFormat } from "../format/use-format.ts";
import { Badge } from "../ui/badges.tsx";
import { Dialog } from "../ui/dialog.tsx";
import { Form, useForm } from "../ui/form.tsx";
import { Note, Panel, Row, Rows } from "../ui/layout.tsx";
import { Empty, Loaded } from "../ui/states.tsx";
import { toast, toastError } from "../ui/toast.tsx";
import { AthletePage, aboutAthlete, useAthlete } from "./athlete-page.tsx";

type Injury = ItemOf<"GET /v1/athletes/{id}/injuries">;

export default aboutAthlete(function Injuries(): ReactNode {
  const { t } = useTranslation(["athlete", "ui"]);
  const format = useFormat();
  const { params, today } = useAthlete();
  const injuries = useAll("GET /v1/athletes/{id}/injuries", { params });
  const [editing, setEditing] = useState<Partial<Injury> | null>(null);
  const end = useAction(
    (id: string) => api.call("PATCH /v1/injuries/{id}", { params: { id }, body: { endDate: today } }),
    {
      onError: toastError,
    },
  );
  const none = (
    <Empty icon={IconBandage} title={t("injuries.none")}>
      {t("injuries.noneNote")}
    </Empty>
  );
  return (
    <AthletePage
      title={t("injuries.title")}
      lead={t("injuries.lead")}
      width="narrow"
      actions={<Button onClick={() => setEditing({})}>{t("injuries.report")}</Button>}
    >
      <Panel>
        <Loaded query={injuries} empty={none}>
          {(items) => (
            <Rows>
              {items.map((injury) => (
                <Row
                  key={injury.id}
                  title={
                    <Group gap="xs">
                      {t(`injuries.${injury.kind}`)}
                      {!injury.endDate && <Badge tone="warn">{t("injuries.ongoing")}</Badge>}
                    </Group>
                  }
                  actions={
                    <>
                      {!injury.endDate && (
                        <Button variant="light" onClick={() => end.mutate(injury.id)}>
                          {t("injuries.end")}
                        </Button>
                      )}
                      <Button variant="default" onClick={() => setEditing(injury)}>
                        {t("ui:action.edit")}
                      </Button>
                    </>
                  }
                >
                  <p>{injury.note}</p>
                  <Note>
                    {injury.endDate
                      ? `${format.day(injury.startDate, "dated")} – ${format.day(injury.endDate, "dated")}`
                      : t("injuries.since", { date: format.day(injury.startDate, "dated") })}
                  </Note>
                </Row>
              ))}
            </Rows>
          )}
        </Loaded>
      </Panel>
      {editing && <InjuryEditor injury={editing} onClose={() => setEditing(null)} />}
    </AthletePage>
  );
});

function InjuryEditor({ injury, onClose }: { injury: Partial<Injury>; onClose(): void }): ReactNode {
  const { t } = useTranslation(["athlete", "ui"]);
  const { params, today } = useAthlete();
  const { id, kind = "injury", startDate = today } = injury;
  const form = useForm(
    { kind, startDate, endDate: injury.endDate ?? "", note: injury.note ?? "" },
    (values, onlyChanged) => {
      const body = { ...values, endDate: values.endDate || null, note: values.note.trim() || null };
      return id
        ? api.call("PATCH /v1/injuries/{id}", { params: { id }, body: onlyChanged(body) })
        : api.call("POST /v1/athletes/{id}/injuries", { params, body });
    },
    onClose,
  );
  const remove = useAction((id: string) => api.call("DELETE /v1/injuries/{id}", { params: { id } }), {
    onDone(_, id) {
      const act = (): Promise<Injury> => api.call("POST /v1/injuries/{id}/restore", { params: { id } });
      toast(t("injuries.deleted"), { label: t("ui:action.undo"), act });
      onClose();
    },
    onError: toastError,
  });
  const deleteButton = id && (
    <Button variant="subtle" color="red" px="xs" loading={remove.isPending} onClick={() => remove.mutate(id)}>
      {t("ui:action.delete")}
    </Button>
  );
  return (
    <Dialog title={t(id ? "ui:action.edit" : "injuries.report")} onClose={onClose}>
      <Form form={form} onCancel={onClose} aside={deleteButton}>
        <SegmentedControl
          aria-label={t("injuries.kind")}
          value={form.values.kind}
          onChange={(value) => form.set({ kind: value })}
          data={(["injury", "illness"] as const).map((value) => ({ value, label: t(`injuries.${value}`) }))}
        />
        <TextInput
          label={t("injuries.note")}
          placeholder={t("injuries.example")}
          maxLength={500}
          data-autofocus
          {...form.field("note")}
        />
        <Group grow align="flex-start">
          <TextInput type="date" label={t("injuries.from")} required max={today} {...form.field("startDate")} />
          <TextInput
            type="date"
            label={t("injuries.until")}
            description={t("injuries.untilNote")}
            min={form.values.startDate}
            {...form.field("endDate")}
          />
        </Group>
      </Form>
    </Dialog>
  );
}
