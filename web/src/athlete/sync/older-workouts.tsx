import { Button, Radio, Stack, TextInput } from "@mantine/core";
import { IconHistory } from "@tabler/icons-react";
import { type ReactNode, useState } from "react";
import { useTranslation } from "react-i18next";
import { api } from "../../api/api.ts";
import { Dialog } from "../../ui/dialog.tsx";
import { Form, useForm } from "../../ui/form.tsx";
import { Note } from "../../ui/layout.tsx";
import { useAthlete } from "../athlete-page.tsx";
import { ConnectButton } from "./connect-button.tsx";
import type { Connection } from "./health-sentence.ts";

/** Before any provider's first workout. */
const EVERYTHING = "1990-01-01";

export function OlderWorkouts({ connection }: { connection: Connection }): ReactNode {
  const { t } = useTranslation("athlete");
  const [asking, setAsking] = useState(false);
  if (connection.history.furthestDays === 0) return null;
  return (
    <>
      <Button variant="default" leftSection={<IconHistory size={16} />} onClick={() => setAsking(true)}>
        {t("older.button")}
      </Button>
      {asking && <HowFarBack connection={connection} onClose={() => setAsking(false)} />}
    </>
  );
}

function HowFarBack({ connection, onClose }: { connection: Connection; onClose(): void }): ReactNode {
  const { t } = useTranslation("athlete");
  const { today } = useAthlete();
  const { id, providerLabel: provider, history } = connection;
  const [consenting, setConsenting] = useState(false);
  const form = useForm(
    { reach: "all", from: `${Number(today.slice(0, 4)) - 1}-01-01` },
    ({ reach, from }) =>
      api.call("POST /v1/connections/{id}/history", {
        params: { id },
        body: { from: reach === "all" ? EVERYTHING : from },
      }),
    () => (history.needsConsent ? setConsenting(true) : onClose()),
  );
  if (consenting) {
    return (
      <Dialog title={t("older.title", { provider })} onClose={onClose}>
        <Stack>
          <p>{t("older.consent", { provider })}</p>
          <ConnectButton provider={connection.provider} purpose="history">
            {t("older.continue", { provider })}
          </ConnectButton>
        </Stack>
      </Dialog>
    );
  }
  return (
    <Dialog title={t("older.title", { provider })} onClose={onClose}>
      <Form form={form} submit={t("older.submit")} onCancel={onClose}>
        <Radio.Group label={t("older.howFar")} {...form.field("reach")}>
          <Stack gap="xs" mt="xs">
            <Radio value="all" label={t("older.all", { provider })} />
            <Radio value="date" label={t("older.toDate")} />
          </Stack>
        </Radio.Group>
        {form.values.reach === "date" && (
          <TextInput type="date" label={t("older.from")} required max={today} {...form.field("from")} />
        )}
        <Note>
          {history.furthestDays !== null && `${t("history.limit", { provider, count: history.furthestDays })} `}
          {t("older.note", { provider })}
        </Note>
      </Form>
    </Dialog>
  );
}
