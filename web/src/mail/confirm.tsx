import { Button } from "@mantine/core";
import { Link } from "@tanstack/react-router";
import { type ReactNode, useState } from "react";
import { useTranslation } from "react-i18next";
import { api } from "../api/api.ts";
import { useMe } from "../api/session.ts";
import { Form, useForm } from "../ui/form.tsx";
import { Page, Panel } from "../ui/layout.tsx";

export default function ConfirmAddress(): ReactNode {
  const { t } = useTranslation("mail");
  const { email } = useMe();
  const [confirmed, setConfirmed] = useState(false);
  const form = useForm(
    {},
    () => api.call("POST /v1/me/mail/confirm", { body: { token: decodeURIComponent(location.hash.slice(1)) } }),
    () => setConfirmed(true),
  );
  return (
    <Page title={t(confirmed ? "confirm.done" : "confirm.title")} width="narrow">
      <Panel title={email} note={t(confirmed ? "confirm.doneNote" : "confirm.note")}>
        {confirmed ? (
          <Button component={Link} to="/account" variant="default">
            {t("confirm.choose")}
          </Button>
        ) : (
          <Form form={form} submit={t("confirm.submit")} wide />
        )}
      </Panel>
    </Page>
  );
}
