import { Button, Group, NativeSelect, Stack } from "@mantine/core";
import { useNavigate, useParams } from "@tanstack/react-router";
import { type ReactNode, useState } from "react";
import { useTranslation } from "react-i18next";
import { api } from "../api/api.ts";
import { useAction, useApi } from "../api/queries.ts";
import { useFormat } from "../format/use-format.ts";
import { Confirm, Dialog } from "../ui/dialog.tsx";
import { Form, useForm } from "../ui/form.tsx";
import { Note, Page, Panel } from "../ui/layout.tsx";
import { Loaded, Notice } from "../ui/states.tsx";
import { toastError } from "../ui/toast.tsx";
import { Deliveries } from "./deliveries.tsx";
import { type Endpoint, EndpointBadge, EndpointEditor, endpointName, SigningSecret } from "./endpoint-editor.tsx";
import { WATCHING } from "./watching.ts";

export default function EndpointPage(): ReactNode {
  const { t } = useTranslation("admin");
  const { id } = useParams({ strict: false });
  const query = useApi("GET /v1/webhook-endpoints/{id}", { params: { id } }, WATCHING);
  const title = query.data ? endpointName(query.data) : t("hooks.title");
  return (
    <Page title={title} eyebrow={query.data && t("hooks.title")}>
      <Loaded query={query}>
        {(endpoint) => (
          <>
            <Controls endpoint={endpoint} />
            <Deliveries endpointId={endpoint.id} />
          </>
        )}
      </Loaded>
    </Page>
  );
}

function Controls({ endpoint }: { endpoint: Endpoint }): ReactNode {
  const { t } = useTranslation(["admin", "ui"]);
  const format = useFormat();
  const navigate = useNavigate();
  const [open, setOpen] = useState<"edit" | "rotate" | "delete" | null>(null);
  const close = (): void => setOpen(null);
  const { enabled, failingSince, oldSecretUntil } = endpoint;
  const params = { id: endpoint.id };
  const test = useAction(() => api.call("POST /v1/webhook-endpoints/{id}/test", { params }), { onError: toastError });
  const toggle = useAction(
    () => api.call("PATCH /v1/webhook-endpoints/{id}", { params, body: { enabled: !enabled } }),
    { onError: toastError },
  );

  async function remove(): Promise<void> {
    await api.call("DELETE /v1/webhook-endpoints/{id}", { params });
    await navigate({ to: "/admin/webhooks" });
  }

  return (
    <Panel>
      <Stack gap="sm">
        <Group gap="sm">
          <code>{endpoint.url}</code>
          <EndpointBadge {...endpoint} />
        </Group>
        <Note>{endpoint.types?.join(", ") ?? t("hooks.every")}</Note>
        {enabled && failingSince && (
          <Notice tone="warn">{t("hooks.failingSince", { time: format.moment(failingSince) })}</Notice>
        )}
        {oldSecretUntil && <Notice>{t("hooks.overlapUntil", { time: format.moment(oldSecretUntil) })}</Notice>}
        <Group gap="xs">
          <Button disabled={!enabled} loading={test.isPending} onClick={() => test.mutate()}>
            {t("hooks.test")}
          </Button>
          <Button variant="default" onClick={() => setOpen("edit")}>
            {t("ui:action.edit")}
          </Button>
          <Button variant="default" loading={toggle.isPending} onClick={() => toggle.mutate()}>
            {t(enabled ? "hooks.disable" : "hooks.enable")}
          </Button>
          <Button variant="default" onClick={() => setOpen("rotate")}>
            {t("hooks.rotate")}
          </Button>
          <Button variant="subtle" color="red" onClick={() => setOpen("delete")}>
            {t("ui:action.delete")}
          </Button>
        </Group>
      </Stack>
      {open === "edit" && <EndpointEditor endpoint={endpoint} onClose={close} />}
      {open === "rotate" && <Rotate id={endpoint.id} onClose={close} />}
      {open === "delete" && (
        <Confirm title={t("hooks.delete")} action={t("ui:action.delete")} onConfirm={remove} onClose={close}>
          {t("hooks.deleteWarning")}
        </Confirm>
      )}
    </Panel>
  );
}

const OVERLAPS_S = { none: 0, hour: 3600, day: 86_400, week: 604_800 };

function Rotate({ id, onClose }: { id: string; onClose(): void }): ReactNode {
  const { t } = useTranslation("admin");
  const [secret, setSecret] = useState<string>();
  const form = useForm(
    { overlap: "day" as keyof typeof OVERLAPS_S },
    ({ overlap }) =>
      api.call("POST /v1/webhook-endpoints/{id}/rotate-secret", {
        params: { id },
        body: { overlapS: OVERLAPS_S[overlap] },
      }),
    (rotated) => setSecret(rotated.secret),
  );
  if (secret) return <SigningSecret secret={secret} onClose={onClose} />;
  return (
    <Dialog title={t("hooks.rotate")} onClose={onClose}>
      <Form form={form} submit={t("hooks.rotate")} onCancel={onClose}>
        <NativeSelect
          label={t("overlap.label")}
          data={(["none", "hour", "day", "week"] as const).map((value) => ({ value, label: t(`overlap.${value}`) }))}
          {...form.field("overlap")}
        />
      </Form>
    </Dialog>
  );
}
