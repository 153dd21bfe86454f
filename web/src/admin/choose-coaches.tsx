import { Checkbox, Stack } from "@mantine/core";
import type { ReactNode } from "react";
import { useTranslation } from "react-i18next";
import { api, type ItemOf } from "../api/api.ts";
import { useAll } from "../api/queries.ts";
import { Dialog } from "../ui/dialog.tsx";
import { Form, useForm } from "../ui/form.tsx";
import { Note } from "../ui/layout.tsx";
import { byName } from "../ui/names.ts";
import { Loaded, Notice } from "../ui/states.tsx";

export function ChooseCoaches({
  profile,
  onClose,
}: {
  profile: ItemOf<"GET /v1/profiles">;
  onClose(): void;
}): ReactNode {
  const { t } = useTranslation("admin");
  const people = useAll("GET /v1/people");
  const coaches = people.data?.filter(({ roles }) => roles.includes("coach")).sort(byName);
  const before = profile.coaches.map(({ id }) => id);

  async function save({ coachIds }: { coachIds: string[] }): Promise<void> {
    for (const coachId of coachIds.filter((id) => !before.includes(id))) {
      await api.call("PUT /v1/profiles/{id}/coaches/{coachId}", { params: { id: profile.id, coachId } });
    }
    for (const coachId of before.filter((id) => !coachIds.includes(id))) {
      await api.call("DELETE /v1/profiles/{id}/coaches/{coachId}", { params: { id: profile.id, coachId } });
    }
  }

  const form = useForm({ coachIds: before }, save, onClose);
  return (
    <Dialog title={profile.name} onClose={onClose}>
      <Form form={form} onCancel={onClose}>
        <Loaded query={{ ...people, data: coaches }} empty={<Note>{t("profiles.noCoaches")}</Note>}>
          {(items) => (
            <Checkbox.Group label={t("profiles.whoCoaches")} {...form.field("coachIds")}>
              <Stack gap="sm" my={6}>
                {items.map(({ id, name, email }) => (
                  <Checkbox key={id} value={id} label={name} description={email} />
                ))}
              </Stack>
            </Checkbox.Group>
          )}
        </Loaded>
        <Notice>{t(profile.ownerId ? "profiles.notAsked" : "profiles.standsIn")}</Notice>
      </Form>
    </Dialog>
  );
}
