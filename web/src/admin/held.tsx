import { Button, Stack, Text } from "@mantine/core";
import { type ReactNode, useState } from "react";
import { useTranslation } from "react-i18next";
import { api } from "../api/api.ts";
import { Confirm } from "../ui/dialog.tsx";
import { Notice } from "../ui/states.tsx";

export function Held({ restoredFrom }: { restoredFrom: string | null }): ReactNode {
  const { t } = useTranslation("admin");
  const [asking, setAsking] = useState(false);
  return (
    <Notice tone="warn">
      <Stack gap="xs" align="flex-start">
        <Text fw={650}>{t("held.title")}</Text>
        <Text size="sm">
          {restoredFrom ? t("held.from", { address: restoredFrom }) : t("held.fromUnknown")} {t("held.meaning")}
        </Text>
        <Button variant="default" onClick={() => setAsking(true)}>
          {t("held.confirm")}
        </Button>
      </Stack>
      {asking && (
        <Confirm
          title={t("held.question")}
          action={t("held.confirm")}
          onConfirm={() => api.call("POST /v1/confirm-move")}
          onClose={() => setAsking(false)}
        >
          {t("held.warning")}
        </Confirm>
      )}
    </Notice>
  );
}
