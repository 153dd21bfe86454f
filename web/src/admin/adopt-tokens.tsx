import { Button, NativeSelect, Stack, TextInput } from "@mantine/core";
import { type ReactNode, useState } from "react";
import { useTranslation } from "react-i18next";
import { api, type ReplyOf } from "../api/api.ts";
import { useApi } from "../api/queries.ts";
import { Dialog } from "../ui/dialog.tsx";
import { Form, useForm } from "../ui/form.tsx";
import { Note } from "../ui/layout.tsx";
import { Loaded, Notice } from "../ui/states.tsx";

type Connection = ReplyOf<"POST /v1/athletes/{id}/connections">;

export function AdoptTokens({ athleteId: id, onClose }: { athleteId: string; onClose(): void }): ReactNode {
  const { t } = useTranslation("admin");
  const providers =
    useApi("GET /v1/providers").data?.items.filter(({ connectsBy }) => connectsBy.includes("consent")) ?? [];
  const [adopted, setAdopted] = useState<Connection | null>(null);
  const form = useForm(
    { provider: "", providerUserId: "", accessToken: "", refreshToken: "" },
    async (body) => {
      const connection = await api.call("POST /v1/athletes/{id}/connections", { params: { id }, body });
      const params = { id, connectionId: connection.id };
      // A provider that refuses at once has had the connection removed, which the verdict then says.
      await api.call("POST /v1/profiles/{id}/connections/{connectionId}/sync", { params }).catch(() => {});
      return connection;
    },
    setAdopted,
  );
  const needed = { required: true, autoComplete: "off" };
  return (
    <Dialog title={t("adopt.title")} onClose={onClose}>
      {adopted ? (
        <Verdict adopted={adopted} onRetry={() => setAdopted(null)} onClose={onClose} />
      ) : (
        <Form form={form} onCancel={onClose}>
          <Note>{t("adopt.note")}</Note>
          <NativeSelect
            label={t("adopt.provider")}
            data={["", ...providers.map(({ name, label }) => ({ value: name, label }))]}
            {...needed}
            {...form.field("provider")}
          />
          <TextInput label={t("adopt.user")} {...needed} {...form.field("providerUserId")} />
          <TextInput label={t("adopt.accessToken")} {...needed} {...form.field("accessToken")} />
          <TextInput label={t("adopt.refreshToken")} autoComplete="off" {...form.field("refreshToken")} />
        </Form>
      )}
    </Dialog>
  );
}

const VERDICTS = {
  checking: { tone: "neutral", text: "profiles.checking" },
  works: { tone: "good", text: "adopt.done" },
  refused: { tone: "bad", text: "profiles.refused" },
  unanswered: { tone: "warn", text: "profiles.unanswered" },
} as const;

function verdictOn(
  adopted: Connection,
  connection: ReplyOf<"GET /v1/profiles/{id}">["connections"][number] | undefined,
): keyof typeof VERDICTS {
  if (!connection || connection.health.fault === "athlete") return "refused";
  if (connection.lastSyncAt !== adopted.lastSyncAt) return "works";
  return connection.health.canSync ? "checking" : "unanswered";
}

/** Adopting calls no provider, so only the check that follows can tell whether the tokens work. */
function Verdict({ adopted, onRetry, onClose }: { adopted: Connection; onRetry(): void; onClose(): void }): ReactNode {
  const { t } = useTranslation(["admin", "ui"]);
  const profile = useApi("GET /v1/profiles/{id}", { params: { id: adopted.athleteId } }, { everyMs: 1000 });
  return (
    <Loaded query={{ ...profile, data: profile.isFetchedAfterMount ? profile.data : undefined }}>
      {({ connections }) => {
        const verdict = verdictOn(
          adopted,
          connections.find(({ id }) => id === adopted.id),
        );
        const { tone, text } = VERDICTS[verdict];
        return (
          <Stack>
            <Notice tone={tone}>{t(text, { provider: adopted.providerLabel })}</Notice>
            <Button ml="auto" onClick={verdict === "refused" ? onRetry : onClose}>
              {t(verdict === "refused" ? "ui:action.retry" : "ui:action.done")}
            </Button>
          </Stack>
        );
      }}
    </Loaded>
  );
}
