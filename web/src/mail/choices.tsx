import { Button, Checkbox, Group, NativeSelect, Stack, Switch } from "@mantine/core";
import { type ReactNode, useState } from "react";
import { useTranslation } from "react-i18next";
import { api, type ReplyOf } from "../api/api.ts";
import { useAction, useApi } from "../api/queries.ts";
import { useMe } from "../api/session.ts";
import { BROWSER_ZONE, zoneChoices } from "../format/time-zones.ts";
import { installation } from "../installation.ts";
import { preferences } from "../preferences.ts";
import { Panel } from "../ui/layout.tsx";
import { Loaded, Notice } from "../ui/states.tsx";
import { toast, toastError } from "../ui/toast.tsx";

type Choices = Omit<ReplyOf<"GET /v1/me/mail">, "confirmed">;

const KINDS = ["comments", "digest", "resets", "invitations"] as const;
const HOURS = Array.from({ length: 13 }, (_, hour) => ({ value: String(hour), label: `${hour}:00` }));

export function MailChoices(): ReactNode {
  const { t } = useTranslation("mail");
  const { email } = useMe();
  const choices = useApi("GET /v1/me/mail");
  return (
    <Panel title={t("choices.title")} note={t("choices.note", { email })}>
      <Stack>
        {choices.data?.confirmed === false && installation.mail.some((kind) => kind !== "invitations") && (
          <Unconfirmed />
        )}
        <Loaded query={choices}>{(saved) => <Switches saved={saved} />}</Loaded>
      </Stack>
    </Panel>
  );
}

function Unconfirmed(): ReactNode {
  const { t } = useTranslation("mail");
  const ask = useAction(
    () => api.call("POST /v1/me/mail/confirmation", { body: { language: preferences().language } }),
    {
      onDone: () => toast(t("confirm.sent")),
      onError: toastError,
    },
  );
  return (
    <Notice tone="warn">
      <Stack gap="xs" align="start">
        {t("confirm.needed")}
        <Button variant="default" size="compact-md" loading={ask.isPending} onClick={() => ask.mutate()}>
          {t("confirm.ask")}
        </Button>
      </Stack>
    </Notice>
  );
}

function Switches({ saved }: { saved: Choices }): ReactNode {
  const { t } = useTranslation("mail");
  const { roles } = useMe();
  // What was just chosen shows at once, and a second choice builds on it.
  const [unsaved, setUnsaved] = useState<Partial<Choices>>({});
  const save = useAction((body: Partial<Choices>) => api.call("PATCH /v1/me/mail", { body }), { onError: toastError });
  const choices = { ...saved, ...unsaved };
  const timeZone = choices.timeZone ?? BROWSER_ZONE;
  function choose(change: Partial<Choices>): void {
    setUnsaved({ ...unsaved, ...change });
    // A mail has no browser to follow.
    const body = { timeZone, language: preferences().language, ...unsaved, ...change };
    save.mutate(body, { onSettled: () => setUnsaved({}) });
  }

  const kinds = KINDS.filter(
    (kind) => installation.mail.includes(kind) && (kind !== "digest" || roles.includes("coach")),
  );
  const isOn = (kind: (typeof KINDS)[number]): boolean => kinds.includes(kind) && choices[kind];
  const details: Choices["details"] = [
    ...(isOn("digest") ? (["injuries", "risk", "recovery"] as const) : []),
    ...(isOn("comments") ? (["commentText"] as const) : []),
  ];
  return (
    <Stack>
      {kinds.map((kind) => (
        <Stack key={kind} gap="xs">
          <Switch
            label={t(`choices.${kind}`)}
            description={t(`choices.${kind}Note`)}
            checked={choices[kind]}
            onChange={(event) => choose({ [kind]: event.currentTarget.checked })}
          />
          {kind === "digest" && choices.digest && (
            <Group gap="xs" wrap="nowrap">
              <NativeSelect
                label={t("choices.hour")}
                data={HOURS}
                value={choices.digestHour}
                onChange={(event) => choose({ digestHour: Number(event.currentTarget.value) })}
              />
              <NativeSelect
                label={t("choices.timeZone")}
                flex={1}
                data={zoneChoices(timeZone)}
                value={timeZone}
                onChange={(event) => choose({ timeZone: event.currentTarget.value })}
              />
            </Group>
          )}
        </Stack>
      ))}
      {details.length > 0 && (
        <Checkbox.Group
          label={t("details.title")}
          description={t("details.note")}
          value={choices.details}
          onChange={(details) => choose({ details })}
        >
          <Stack gap="sm" my="xs">
            {details.map((detail) => (
              <Checkbox key={detail} value={detail} label={t(`details.${detail}`)} />
            ))}
          </Stack>
        </Checkbox.Group>
      )}
    </Stack>
  );
}
