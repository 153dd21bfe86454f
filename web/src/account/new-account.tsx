import { Anchor } from "@mantine/core";
import { type ReactNode, useState } from "react";
import { useTranslation } from "react-i18next";
import { api } from "../api/api.ts";
import { enterAt, useSession } from "../api/session.ts";
import { BROWSER_ZONE } from "../format/time-zones.ts";
import { preferences } from "../preferences.ts";
import { Form, type FormState } from "../ui/form.tsx";
import { Note } from "../ui/layout.tsx";
import { Notice } from "../ui/states.tsx";
import { toastError } from "../ui/toast.tsx";
import { EmailField, NameField, PasswordField } from "./fields.tsx";
import { SignInForm } from "./sign-in.tsx";

export const NEW_ACCOUNT = { name: "", email: "", password: "" };

/** What the browser can tell about a new athlete, who can change it later. */
export function profileFromBrowser(): { timeZone: string; language: "en" | "es" } {
  return { timeZone: BROWSER_ZONE, language: preferences().language };
}

/** Saves the browser's language and units on the account first, since the server writes notifications in them. */
export async function enterNewAccountAt(path: string): Promise<void> {
  await api.call("PATCH /v1/me", { body: preferences() }).catch(toastError);
  enterAt(path);
}

export function NewAccountFields({ form }: { form: FormState<typeof NEW_ACCOUNT> }): ReactNode {
  return (
    <>
      <NameField {...form.field("name")} />
      <EmailField {...form.field("email")} />
      <PasswordField isNew {...form.field("password")} />
    </>
  );
}

interface AcceptProps {
  form: FormState<typeof NEW_ACCOUNT>;
  submit: string;
  children?: ReactNode;
}

/** Accepts a link with a new account, or with one that is signed in here first. */
export function Accept({ form, submit, children }: AcceptProps): ReactNode {
  const { t } = useTranslation("account");
  const me = useSession();
  const [signingIn, setSigningIn] = useState(false);
  return (
    <>
      {signingIn && !me ? (
        <SignInForm onDone={() => setSigningIn(false)} />
      ) : (
        <Form form={form} submit={submit} wide>
          {me ? <Notice>{t("link.signedInAs", { email: me.email })}</Notice> : <NewAccountFields form={form} />}
          {children}
        </Form>
      )}
      {me ? (
        <OtherAccount />
      ) : (
        <Note>
          <Anchor component="button" size="sm" onClick={() => setSigningIn(!signingIn)}>
            {t(signingIn ? "link.newAccount" : "link.haveAccount")}
          </Anchor>
        </Note>
      )}
    </>
  );
}

export function OtherAccount(): ReactNode {
  const { t } = useTranslation("account");
  const signOut = (): unknown => api.call("DELETE /v1/session").then(() => location.reload(), toastError);
  return (
    <Note>
      <Anchor component="button" size="sm" onClick={signOut}>
        {t("link.otherAccount")}
      </Anchor>
    </Note>
  );
}
