import { NativeSelect, Textarea, TextInput } from "@mantine/core";
import { type ReactNode, Suspense } from "react";
import { useTranslation } from "react-i18next";
import { api } from "../api/api.ts";
import { installation } from "../installation.ts";
import { preferences } from "../preferences.ts";
import { Form, useForm } from "../ui/form.tsx";
import { toast } from "../ui/toast.tsx";

interface MailLinkProps {
  linkId: string;
  /** For a link that any number may use. */
  many?: boolean;
}

const LANGUAGES = [
  { value: "en", label: "English" },
  { value: "es", label: "Español" },
];

/** A mail program copies each address with its name: `Ana Ruiz <ana@example.com>`. */
function addressesIn(text: string): string[] {
  return [...new Set(text.replace(/(?:"[^"]*"|[^,;\n<>@])*<([^<>]*)>/g, " $1 ").match(/[^\s,;]+/g))];
}

/** Nothing, where the installation mails no invitations. */
export function MailLink(props: MailLinkProps): ReactNode {
  return <Suspense>{installation.mail.includes("invitations") && <Invitees {...props} />}</Suspense>;
}

function Invitees({ linkId, many }: MailLinkProps): ReactNode {
  const { t } = useTranslation("mail");
  const form = useForm(
    { emails: "", language: preferences().language },
    async ({ emails: typed, language }) => {
      const emails = addressesIn(typed);
      await api.call("POST /v1/links/{id}/mail", { params: { id: linkId }, body: { emails, language } });
      return emails.length;
    },
    (count): void => {
      toast(t("invite.sent", { count }));
      form.set({ emails: "" });
    },
  );
  const field = { required: true, autoComplete: "off", autoCapitalize: "none", ...form.field("emails") };
  return (
    <Form
      form={form}
      submit={t("invite.submit")}
      aside={<NativeSelect aria-label={t("invite.language")} data={LANGUAGES} {...form.field("language")} />}
    >
      {many ? (
        <Textarea label={t("invite.many")} description={t("invite.manyNote")} rows={2} maxLength={10_000} {...field} />
      ) : (
        <TextInput label={t("invite.one")} inputMode="email" maxLength={500} {...field} />
      )}
    </Form>
  );
}
