import { Anchor } from "@mantine/core";
import { Link, useSearch } from "@tanstack/react-router";
import { lazy, type ReactNode, Suspense } from "react";
import { useTranslation } from "react-i18next";
import { api } from "../api/api.ts";
import { useApi } from "../api/queries.ts";
import { enterAt } from "../api/session.ts";
import { installation } from "../installation.ts";
import { Form, useForm } from "../ui/form.tsx";
import { Note } from "../ui/layout.tsx";
import { Notice } from "../ui/states.tsx";
import { Doorway } from "./doorway.tsx";
import { EmailField, PasswordField } from "./fields.tsx";

const DemoSignIn = lazy(() => import("../demo/sign-in.tsx"));
const mailsResets = installation.mail.includes("resets");

/** Anyone can write a link to this page, so `next` never leads to another site. */
function destination(next: unknown): string {
  const url = typeof next === "string" && URL.canParse(next, location.origin) ? new URL(next, location.origin) : null;
  return url?.origin === location.origin && url.pathname !== "/sign-in" ? url.href : "/";
}

export default function SignIn(): ReactNode {
  const { t } = useTranslation("account");
  const { next } = useSearch({ strict: false });
  const setup = useApi("GET /v1/setup");
  return (
    <Doorway title={t("signIn.title")}>
      <Suspense>{installation.demo && <DemoSignIn />}</Suspense>
      {setup.data?.needed && <Notice tone="info">{t("signIn.setupNeeded")}</Notice>}
      <SignInForm onDone={() => enterAt(destination(next))} />
      <Note>
        {mailsResets ? t("signIn.newHere") : `${t("signIn.forgot")} ${t("signIn.askAdmin")} ${t("signIn.newHere")}`}
      </Note>
    </Doorway>
  );
}

export function SignInForm({ onDone }: { onDone(): void }): ReactNode {
  const { t } = useTranslation("account");
  const form = useForm({ email: "", password: "" }, (body) => api.call("POST /v1/session", { body }), onDone);
  return (
    <Form form={form} submit={t("signIn.title")} wide>
      <EmailField {...form.field("email")} />
      <PasswordField {...form.field("password")} />
      {mailsResets && (
        <Anchor component={Link} to="/forgot" size="sm" w="fit-content">
          {t("signIn.forgot")}
        </Anchor>
      )}
    </Form>
  );
}
