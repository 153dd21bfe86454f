import { Button } from "@mantine/core";
import { Link } from "@tanstack/react-router";
import { type ReactNode, useState } from "react";
import { useTranslation } from "react-i18next";
import { Doorway } from "../account/doorway.tsx";
import { EmailField } from "../account/fields.tsx";
import { api } from "../api/api.ts";
import { preferences } from "../preferences.ts";
import { Form, useForm } from "../ui/form.tsx";
import { Note } from "../ui/layout.tsx";
import { Notice } from "../ui/states.tsx";

export default function Forgot(): ReactNode {
  const { t } = useTranslation("mail");
  const [asked, setAsked] = useState(false);
  const form = useForm(
    { email: "" },
    ({ email }) => api.call("POST /v1/forgot-password", { body: { email, language: preferences().language } }),
    () => setAsked(true),
  );
  return (
    <Doorway title={t("forgot.title")} lead={!asked && t("forgot.lead")}>
      {asked ? (
        <>
          <Notice tone="info">{t("forgot.sent", { email: form.values.email })}</Notice>
          <Note>{t("forgot.notThere")}</Note>
        </>
      ) : (
        <Form form={form} submit={t("forgot.submit")} wide>
          <EmailField {...form.field("email")} />
        </Form>
      )}
      <Button component={Link} to="/sign-in" variant="default">
        {t("forgot.back")}
      </Button>
    </Doorway>
  );
}
