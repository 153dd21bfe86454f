import { Checkbox, SimpleGrid, TextInput } from "@mantine/core";
import { type ReactNode, useState } from "react";
import { useTranslation } from "react-i18next";
import { api, type ItemOf } from "../api/api.ts";
import { EVENT_TYPES } from "../api/live.ts";
import { Badge } from "../ui/badges.tsx";
import { Dialog } from "../ui/dialog.tsx";
import { Form, useForm } from "../ui/form.tsx";
import { ShownOnce } from "./shown-once.tsx";

export type Endpoint = ItemOf<"GET /v1/webhook-endpoints">;

export function endpointName({ description, url }: Endpoint): string {
  return description ?? new URL(url).host;
}

export function EndpointBadge({ enabled, disabledBy, failingSince }: Endpoint): ReactNode {
  const { t } = useTranslation("admin");
  if (!enabled) return <Badge>{t(disabledBy === "receiver" ? "hooks.gone" : "hooks.off")}</Badge>;
  return <Badge tone={failingSince ? "bad" : "good"}>{t(failingSince ? "hooks.failing" : "hooks.on")}</Badge>;
}

export function SigningSecret({ secret, onClose }: { secret: string; onClose(): void }): ReactNode {
  const { t } = useTranslation("admin");
  return (
    <ShownOnce
      title={t("hooks.secretTitle")}
      label={t("hooks.secret")}
      value={secret}
      advice={t("hooks.secretAdvice")}
      onClose={onClose}
    />
  );
}

export function EndpointEditor({ endpoint, onClose }: { endpoint?: Endpoint; onClose(): void }): ReactNode {
  const { t } = useTranslation("admin");
  const [secret, setSecret] = useState<string>();
  const form = useForm(
    {
      url: endpoint?.url ?? "",
      description: endpoint?.description ?? "",
      every: !endpoint?.types,
      types: endpoint?.types ?? [],
    },
    async ({ url, description, every, types }) => {
      const body = { url, description: description.trim() || null, types: every ? null : types };
      if (!endpoint) return (await api.call("POST /v1/webhook-endpoints", { body })).secret;
      await api.call("PATCH /v1/webhook-endpoints/{id}", { params: { id: endpoint.id }, body });
      return null;
    },
    (made) => (made ? setSecret(made) : onClose()),
  );
  if (secret) return <SigningSecret secret={secret} onClose={onClose} />;
  return (
    <Dialog title={t(endpoint ? "hooks.edit" : "hooks.create")} onClose={onClose}>
      <Form form={form} onCancel={onClose}>
        <TextInput
          type="url"
          label={t("hooks.url")}
          placeholder="https://"
          required
          data-autofocus
          {...form.field("url")}
        />
        <TextInput label={t("hooks.description")} maxLength={200} {...form.field("description")} />
        <Checkbox
          label={t("hooks.every")}
          checked={form.values.every}
          onChange={(event) => form.set({ every: event.currentTarget.checked })}
        />
        {!form.values.every && (
          <Checkbox.Group label={t("hooks.types")} {...form.field("types")}>
            <SimpleGrid cols={{ base: 1, xs: 2 }} spacing="xs" my={6}>
              {EVENT_TYPES.map((type) => (
                <Checkbox key={type} value={type} label={type} />
              ))}
            </SimpleGrid>
          </Checkbox.Group>
        )}
      </Form>
    </Dialog>
  );
}
