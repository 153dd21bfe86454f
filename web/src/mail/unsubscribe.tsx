import { Button } from "@mantine/core";
import { Link } from "@tanstack/react-router";
import { type ReactNode, useState } from "react";
import { useTranslation } from "react-i18next";
import { Doorway } from "../account/doorway.tsx";
import { api } from "../api/api.ts";
import { installation } from "../installation.ts";
import { Form, useForm } from "../ui/form.tsx";
import { Note } from "../ui/layout.tsx";

/** It waits for the button, since mail filters open every link that they see. */
export default function Unsubscribe(): ReactNode {
  const { t } = useTranslation("mail");
  const given = new URLSearchParams(location.search);
  const kind = installation.mail.find((known) => known === given.get("kind"));
  const [stopped, setStopped] = useState(false);
  const form = useForm(
    {},
    () => api.call("POST /unsubscribe", { query: { token: given.get("token") ?? "" } }),
    () => setStopped(true),
  );
  return (
    <Doorway title={t(stopped ? "stop.done" : "stop.title")} lead={kind && t(`stop.${kind}`)}>
      {stopped ? <Note>{t("stop.undo")}</Note> : <Form form={form} submit={t("stop.submit")} wide />}
      <Button component={Link} to="/account" variant="default">
        {t("stop.account")}
      </Button>
    </Doorway>
  );
}
