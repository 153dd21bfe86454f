import { Group, SegmentedControl, Textarea, TextInput } from "@mantine/core";
import type { ReactNode } from "react";
import { useTranslation } from "react-i18next";
import { api } from "../api/api.ts";
import { Dialog } from "../ui/dialog.tsx";
import { Form, type OnlyChanged, useForm } from "../ui/form.tsx";
import { Note } from "../ui/layout.tsx";
import { toast } from "../ui/toast.tsx";
import { addForAll, DeleteEntry, ForAll } from "./editor-parts.tsx";
import type { Mark, Opening } from "./entries.ts";

export default function MarkEditor({ target, onClose }: { target: Mark | Opening; onClose(): void }): ReactNode {
  const { t } = useTranslation("season");
  const mark = "id" in target ? target : undefined;
  const initial = {
    kind: mark?.kind ?? "rest",
    startDate: "id" in target ? target.startDate : target.date,
    endDate: mark && mark.endDate > mark.startDate ? mark.endDate : "",
    text: mark?.text ?? "",
  };

  async function save(values: typeof initial, onlyChanged: OnlyChanged<typeof initial>): Promise<void> {
    const body = { ...values, endDate: values.endDate || values.startDate, text: values.text.trim() || null };
    if ("id" in target) {
      const changes = onlyChanged(body);
      // Alone, a new first day would move the last one too.
      if (changes.startDate) changes.endDate = body.endDate;
      await api.call("PATCH /v1/marks/{id}", { params: { id: target.id }, body: changes });
      return;
    }
    const count = await addForAll(target.athleteIds, (athleteIds) =>
      api.call("POST /v1/marks", { body: { ...body, athleteIds } }),
    );
    if (count !== 1) toast(t("mark.added", { count }));
  }

  const form = useForm(initial, save, onClose);
  const { kind, startDate } = form.values;
  return (
    <Dialog title={t("mark.add")} onClose={onClose}>
      <Form form={form} onCancel={onClose} aside={mark && <DeleteEntry kind="mark" id={mark.id} onDone={onClose} />}>
        {"athleteIds" in target && <ForAll {...target} />}
        <SegmentedControl
          aria-label={t("mark.kind")}
          value={kind}
          onChange={(value) => form.set({ kind: value })}
          data={(["rest", "away", "note"] as const).map((value) => ({ value, label: t(`mark.${value}`) }))}
        />
        <Note>{t(`mark.explained.${kind}`)}</Note>
        <Group grow align="flex-start">
          <TextInput type="date" label={t("mark.from")} required {...form.field("startDate")} />
          <TextInput type="date" label={t("mark.until")} min={startDate} {...form.field("endDate")} />
        </Group>
        <Textarea
          label={t(kind === "note" ? "mark.note" : "mark.why")}
          required={kind === "note"}
          maxLength={2000}
          rows={3}
          data-autofocus
          {...form.field("text")}
        />
      </Form>
    </Dialog>
  );
}
