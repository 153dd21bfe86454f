import { Button } from "@mantine/core";
import { type ReactNode, useState } from "react";
import { useTranslation } from "react-i18next";
import { api } from "../api/api.ts";
import { useAction } from "../api/queries.ts";
import { enterAt, useMe } from "../api/session.ts";
import { installation } from "../installation.ts";
import { MailChoices } from "../mail/choices.tsx";
import { Dialog } from "../ui/dialog.tsx";
import { Form, useForm } from "../ui/form.tsx";
import { Note, Page, Panel, Row, Rows } from "../ui/layout.tsx";
import { toast, toastError } from "../ui/toast.tsx";
import { EmailField, NameField, PasswordField } from "./fields.tsx";
import { profileFromBrowser } from "./new-account.tsx";
import { LanguageChoice, ThemeChoice, UnitsChoice } from "./preference-choices.tsx";
import { Push } from "./push.tsx";

const DETAILS = ["name", "email", "password"] as const;
type Detail = (typeof DETAILS)[number];

export default function Account(): ReactNode {
  const { t } = useTranslation(["account", "ui"]);
  const me = useMe();
  const [changing, setChanging] = useState<Detail | null>(null);
  const train = useAction(() => api.call("POST /v1/me/athlete", { body: profileFromBrowser() }), {
    onDone: () => enterAt("/connections"),
    onError: toastError,
  });
  return (
    <Page
      title={t("ui:shell.account")}
      eyebrow={me.roles.map((role) => t(`ui:role.${role}`)).join(" · ")}
      width="narrow"
    >
      <Panel title={t("preferences.title")}>
        <Rows>
          <Row title={t("preferences.language")} actions={<LanguageChoice />} />
          <Row title={t("preferences.units")} actions={<UnitsChoice />} />
          <Row title={t("preferences.theme")} actions={<ThemeChoice />} />
        </Rows>
      </Panel>
      <Push />
      {installation.mail.length > 0 && <MailChoices />}
      <Panel title={t("details")}>
        <Rows>
          {DETAILS.map((detail) => (
            <Row
              key={detail}
              title={t(`field.${detail}`)}
              actions={
                <Button variant="default" aria-label={t(`change.${detail}`)} onClick={() => setChanging(detail)}>
                  {t("change.button")}
                </Button>
              }
            >
              <Note>{detail === "password" ? t("password.note") : me[detail]}</Note>
            </Row>
          ))}
        </Rows>
      </Panel>
      {!me.athleteId && (
        <Panel title={t("train.title")} note={t("train.note")}>
          <Button variant="light" loading={train.isPending} onClick={() => train.mutate()}>
            {t("train.start")}
          </Button>
        </Panel>
      )}
      {changing && <ChangeDetail detail={changing} onClose={() => setChanging(null)} />}
    </Page>
  );
}

function ChangeDetail({ detail, onClose }: { detail: Detail; onClose(): void }): ReactNode {
  const { t } = useTranslation(["account", "ui"]);
  const me = useMe();
  const form = useForm(
    { name: me.name, email: me.email, password: "", currentPassword: "" },
    ({ name, email, password, currentPassword }): Promise<unknown> => {
      if (detail === "name") return api.call("PATCH /v1/me", { body: { name } });
      if (detail === "email") return api.call("PUT /v1/me/email", { body: { email, currentPassword } });
      return api.call("PUT /v1/me/password", { body: { password, currentPassword } });
    },
    () => {
      toast(t("ui:state.saved"));
      onClose();
    },
  );
  return (
    <Dialog title={t(`change.${detail}`)} onClose={onClose}>
      <Form form={form} onCancel={onClose}>
        {detail === "name" ? (
          <NameField data-autofocus {...form.field("name")} />
        ) : (
          <PasswordField label={t("field.currentPassword")} data-autofocus {...form.field("currentPassword")} />
        )}
        {detail === "email" && <EmailField {...form.field("email")} />}
        {detail === "password" && <PasswordField isNew label={t("field.newPassword")} {...form.field("password")} />}
      </Form>
    </Dialog>
  );
}
