import { Checkbox, Stack, TextInput } from "@mantine/core";
import { type ReactNode, useState } from "react";
import { useTranslation } from "react-i18next";
import { api, type ReplyOf } from "../api/api.ts";
import type { Person } from "../api/session.ts";
import { useFormat } from "../format/use-format.ts";
import { MailLink } from "../mail/mail-link.tsx";
import { Dialog } from "../ui/dialog.tsx";
import { Form, type FormState, useForm } from "../ui/form.tsx";
import { Notice } from "../ui/states.tsx";
import { ShownOnce } from "./shown-once.tsx";

const STAFF = ["coach", "admin"] as const;
type StaffRole = (typeof STAFF)[number];

interface Closable {
  onClose(): void;
}

function RoleChoice({ form }: { form: FormState<{ roles: StaffRole[] }> }): ReactNode {
  const { t } = useTranslation(["admin", "ui"]);
  return (
    <Checkbox.Group label={t("role.title")} {...form.field("roles")}>
      <Stack gap="sm" my={6}>
        {STAFF.map((role) => (
          <Checkbox key={role} value={role} label={t(`ui:role.${role}`)} description={t(`role.${role}`)} />
        ))}
      </Stack>
    </Checkbox.Group>
  );
}

export function EditRoles({ person, onClose }: Closable & { person: Person }): ReactNode {
  const { t } = useTranslation("admin");
  const form = useForm(
    { roles: STAFF.filter((role) => person.roles.includes(role)) },
    (body) => api.call("PUT /v1/people/{id}/roles", { params: { id: person.id }, body }),
    onClose,
  );
  const stopsCoaching = person.roles.includes("coach") && !form.values.roles.includes("coach");
  return (
    <Dialog title={person.name} onClose={onClose}>
      <Form form={form} onCancel={onClose}>
        <RoleChoice form={form} />
        {stopsCoaching && <Notice tone="warn">{t("role.stopsCoaching")}</Notice>}
      </Form>
    </Dialog>
  );
}

export function Invite({ onClose }: Closable): ReactNode {
  const { t } = useTranslation("admin");
  const format = useFormat();
  const [link, setLink] = useState<ReplyOf<"POST /v1/invitations">>();
  const form = useForm(
    { note: "", roles: ["coach"] as StaffRole[] },
    ({ note, roles }) => api.call("POST /v1/invitations", { body: { roles, note: note.trim() || undefined } }),
    setLink,
  );
  if (link) {
    const advice = t("linkAdvice", { time: format.moment(link.expiresAt) });
    return (
      <ShownOnce title={t("invite.title")} label={t("invite.link")} value={link.url} advice={advice} onClose={onClose}>
        <MailLink linkId={link.id} />
      </ShownOnce>
    );
  }
  return (
    <Dialog title={t("invite.title")} onClose={onClose}>
      <Form form={form} submit={t("invite.submit")} onCancel={onClose}>
        <TextInput label={t("invite.note")} maxLength={200} data-autofocus {...form.field("note")} />
        <RoleChoice form={form} />
      </Form>
    </Dialog>
  );
}
