import { Radio, Stack } from "@mantine/core";
import type { ReactNode } from "react";
import { useTranslation } from "react-i18next";
import { api } from "../api/api.ts";
import { Form, useForm } from "../ui/form.tsx";
import { Doorway } from "./doorway.tsx";
import { LinkPage, type Offer } from "./link-page.tsx";
import { enterNewAccountAt, NEW_ACCOUNT, NewAccountFields, profileFromBrowser } from "./new-account.tsx";

export default function SetupPage(): ReactNode {
  return <LinkPage kind="setup">{(offer) => <Setup {...offer} />}</LinkPage>;
}

function Setup({ token }: Offer): ReactNode {
  const { t } = useTranslation("account");
  const form = useForm(
    { ...NEW_ACCOUNT, use: "justMe" },
    ({ use, ...account }) =>
      api.call("POST /v1/setup", {
        body: { ...account, token, justMe: use === "justMe" ? profileFromBrowser() : undefined },
      }),
    ({ athleteId }) => enterNewAccountAt(athleteId ? "/import" : "/add-athletes"),
  );
  return (
    <Doorway title={t("setup.title")} lead={t("setup.lead")}>
      <Form form={form} submit={t("setup.submit")} wide>
        <Radio.Group label={t("setup.use")} {...form.field("use")}>
          <Stack gap="sm" my={6}>
            {(["justMe", "club"] as const).map((use) => (
              <Radio key={use} value={use} label={t(`setup.${use}`)} description={t(`setup.${use}Note`)} />
            ))}
          </Stack>
        </Radio.Group>
        <NewAccountFields form={form} />
      </Form>
    </Doorway>
  );
}
