import { Button, Group, Stack } from "@mantine/core";
import { IconDeviceWatchCheck, IconDeviceWatchPause, IconDeviceWatchX, IconDownload } from "@tabler/icons-react";
import { type ReactNode, Suspense } from "react";
import { useTranslation } from "react-i18next";
import { api, type ItemOf } from "../api/api.ts";
import { useAction, useApi } from "../api/queries.ts";
import { Badge } from "../ui/badges.tsx";
import { Note } from "../ui/layout.tsx";
import { toastError } from "../ui/toast.tsx";

type Plan = ItemOf<"GET /v1/plans">;

const SAVED_WITHIN_MS = 60_000;
const MARK = { display: "flex", alignItems: "center", gap: 4, color: "var(--muted)", fontSize: "0.8rem" };
const TONES = { sent: "good", waiting: "neutral", cannot: "warn" } as const;
const ICONS = { sent: IconDeviceWatchCheck, waiting: IconDeviceWatchPause, cannot: IconDeviceWatchX };

/** In a plan's dialog: how it stands at each provider, and its files. */
export function PlanSending({ plan }: { plan: Plan }): ReactNode {
  return (
    <Suspense>
      <Details opened={plan} />
    </Suspense>
  );
}

/** On a plan's card. One that is done, or not yet in the coming week, has nothing to say. */
export function SendingMark({ plan }: { plan: Plan }): ReactNode {
  const shown = plan.status === "planned" ? plan.sending.filter(({ reason }) => reason !== "later") : [];
  const worst = shown.find(({ state }) => state !== "sent") ?? shown[0];
  return <Suspense>{worst && <Mark {...worst} />}</Suspense>;
}

function Mark({ state, reason, providerLabel: provider }: Plan["sending"][number]): ReactNode {
  const { t } = useTranslation("sending");
  const Icon = ICONS[state];
  return (
    <span title={t(`why.${reason ?? "sent"}`, { provider })} style={MARK}>
      <Icon size={14} aria-hidden /> {t(`state.${state}`)}
    </span>
  );
}

function Details({ opened }: { opened: Plan }): ReactNode {
  const { t } = useTranslation("sending");
  const params = { id: opened.id };
  // It may be sent while the dialog is open.
  const { sending, status, sport } = useApi("GET /v1/plans/{id}", { params }).data ?? opened;
  return (
    <Stack component="section" aria-label={t("title")} gap="xs" mt="md">
      <h3>{t("title")}</h3>
      {sending.length === 0 && status === "planned" && <Note>{t("notSent")}</Note>}
      {sending.map(({ providerLabel: provider, state, reason, losses }) => (
        <div key={provider}>
          <Badge tone={TONES[state]}>{t(`state.${state}`)}</Badge> {t(`why.${reason ?? "sent"}`, { provider })}
          {losses.length > 0 && <Note>{losses.map((loss) => t(`loss.${loss}`)).join(" ")}</Note>}
        </div>
      ))}
      <Group gap="xs">
        {(sport === "ride" ? (["fit", "zwo"] as const) : (["fit"] as const)).map((format) => (
          <Download key={format} id={opened.id} format={format} />
        ))}
      </Group>
    </Stack>
  );
}

/** Fetched first, so that a refusal is explained and not saved as a file. */
function Download({ id, format }: { id: string; format: "fit" | "zwo" }): ReactNode {
  const { t } = useTranslation("sending");
  async function save(): Promise<void> {
    const reply = await api.send("GET /v1/plans/{id}/file", { params: { id }, query: { format } });
    const link = document.createElement("a");
    link.download = reply.headers.get("content-disposition")?.split('"')[1] ?? `workout.${format}`;
    link.href = URL.createObjectURL(await reply.blob());
    link.click();
    setTimeout(URL.revokeObjectURL, SAVED_WITHIN_MS, link.href);
  }
  const saving = useAction(save, { onError: toastError });
  return (
    <Button
      variant="default"
      size="xs"
      leftSection={<IconDownload size={15} />}
      loading={saving.isPending}
      onClick={() => saving.mutate()}
    >
      {t(format)}
    </Button>
  );
}
