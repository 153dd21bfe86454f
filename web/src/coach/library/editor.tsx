import { Button, Textarea, TextInput } from "@mantine/core";
import type { ReactNode } from "react";
import { useTranslation } from "react-i18next";
import { api, type ItemOf } from "../../api/api.ts";
import { useAction } from "../../api/queries.ts";
import { WorkoutField } from "../../steps/lazy-field.tsx";
import { Dialog } from "../../ui/dialog.tsx";
import { Form, useForm } from "../../ui/form.tsx";
import { SportSelect } from "../../ui/sport-select.tsx";
import { toast, toastError } from "../../ui/toast.tsx";

export type Workout = ItemOf<"GET /v1/library">;

/** Without an id, it saves a new workout. */
export function LibraryEditor({ workout, onClose }: { workout: Partial<Workout>; onClose(): void }): ReactNode {
  const { t } = useTranslation(["steps", "ui"]);
  const { id } = workout;
  const initial = {
    name: workout.name ?? "",
    sport: workout.sport ?? "run",
    workout: workout.workout ?? "",
    notes: workout.notes ?? "",
  };
  const form = useForm(
    initial,
    (values, onlyChanged) => {
      const body = { ...values, workout: values.workout.trim() || null, notes: values.notes.trim() || null };
      return id
        ? api.call("PATCH /v1/library/{id}", { params: { id }, body: onlyChanged(body) })
        : api.call("POST /v1/library", { body });
    },
    onClose,
  );
  const remove = useAction(() => api.call("DELETE /v1/library/{id}", { params: { id: id ?? "" } }), {
    onError: toastError,
    onDone() {
      const body = { ...initial, notes: workout.notes, steps: workout.steps };
      toast(t("library.deleted"), { label: t("ui:action.undo"), act: () => api.call("POST /v1/library", { body }) });
      onClose();
    },
  });
  const aside = id && (
    <Button variant="subtle" color="red" px="xs" loading={remove.isPending} onClick={() => remove.mutate()}>
      {t("ui:action.delete")}
    </Button>
  );
  return (
    <Dialog title={t(id ? "library.editTitle" : "library.createTitle")} onClose={onClose} wide>
      <Form form={form} onCancel={onClose} aside={aside}>
        <TextInput label={t("ui:plan.name")} required maxLength={200} data-autofocus {...form.field("name")} />
        <SportSelect label={t("ui:plan.sport")} {...form.field("sport")} />
        <WorkoutField sport={form.values.sport} {...form.field("workout")} />
        <Textarea label={t("ui:plan.notes")} rows={2} maxLength={4000} {...form.field("notes")} />
      </Form>
    </Dialog>
  );
}
