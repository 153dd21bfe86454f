import { Button, Stack } from "@mantine/core";
import { useLocalStorage } from "@mantine/hooks";
import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { useTranslation } from "react-i18next";
import { api, type BodyOf } from "../api/api.ts";
import { useAction, useAll } from "../api/queries.ts";
import { useFormat } from "../format/use-format.ts";
import { explain } from "../ui/explain.ts";
import { Note, Panel, Row, Rows } from "../ui/layout.tsx";
import { Loaded, Notice } from "../ui/states.tsx";
import { toastError } from "../ui/toast.tsx";

type Subscription = BodyOf<"POST /v1/me/push-subscriptions">;

function obstacle(): "install" | "insecure" | "unsupported" | "blocked" | null {
  if (!isSecureContext) return "insecure";
  if ("PushManager" in window && "Notification" in window)
    return Notification.permission === "denied" ? "blocked" : null;
  // An iPad calls itself a Mac, but no Mac has a touch screen.
  const isIos = /iPhone|iPad|Macintosh/.test(navigator.userAgent) && navigator.maxTouchPoints > 0;
  return isIos && !matchMedia("(display-mode: standalone)").matches ? "install" : "unsupported";
}

async function browserSubscription(): Promise<PushSubscription | null> {
  return (await (await navigator.serviceWorker?.getRegistration())?.pushManager?.getSubscription()) ?? null;
}

export function Push(): ReactNode {
  const { t } = useTranslation("account");
  const format = useFormat();
  const devices = useAll("GET /v1/me/push-subscriptions");
  // The server never tells a subscription's address, so the device remembers which one is its own.
  const [keptId, keepId] = useLocalStorage({ key: "lapwing-push", defaultValue: "" });
  const subscribed = useQuery({ queryKey: ["push"], queryFn: async () => (await browserSubscription()) !== null });
  const isOn = subscribed.data && devices.data?.some(({ id }) => id === keptId);
  const inTheWay = obstacle();

  const turnOn = useAction(async (permission: Promise<NotificationPermission>) => {
    if ((await permission) !== "granted") return;
    const { publicKey } = await api.call("GET /v1/push-key");
    // One that was made with another key would make the browser refuse.
    await (await browserSubscription())?.unsubscribe();
    const { pushManager } = await navigator.serviceWorker.ready;
    const made = await pushManager.subscribe({ userVisibleOnly: true, applicationServerKey: publicKey });
    const body = made.toJSON() as Subscription;
    keepId((await api.call("POST /v1/me/push-subscriptions", { body })).id);
  });
  const turnOff = useAction(
    async (subscriptionId: string) => {
      await api.call("DELETE /v1/me/push-subscriptions/{id}", {
        params: { id: subscriptionId },
      });
      if (subscriptionId === keptId) await (await browserSubscription())?.unsubscribe();
    },
    { onError: toastError },
  );

  return (
    <Panel title={t("push.title")} note={t("push.note")}>
      <Stack gap="sm">
        {inTheWay && <Notice tone="info">{t(`push.${inTheWay}`)}</Notice>}
        {!inTheWay && !isOn && (
          // Safari asks for permission only during the click itself.
          <Button
            w="fit-content"
            loading={turnOn.isPending}
            onClick={() => turnOn.mutate(Notification.requestPermission())}
          >
            {t("push.on")}
          </Button>
        )}
        {turnOn.error && (
          <Notice tone="bad">{turnOn.error instanceof DOMException ? t("push.refused") : explain(turnOn.error)}</Notice>
        )}
        <Loaded query={devices}>
          {(items) =>
            items.length > 0 && (
              <Rows>
                {items.map(({ id, service, createdAt }) => (
                  <Row
                    key={id}
                    title={t(isOn && id === keptId ? "push.thisDevice" : "push.otherDevice")}
                    actions={
                      <Button variant="default" onClick={() => turnOff.mutate(id)}>
                        {t("push.off")}
                      </Button>
                    }
                  >
                    <Note>{`${format.moment(createdAt)} · ${service}`}</Note>
                  </Row>
                ))}
              </Rows>
            )
          }
        </Loaded>
        <details open={inTheWay === "install"}>
          <summary>{t("push.iphone")}</summary>
          <Stack component="ol" gap={6} mt={8} mb={0} pl={20}>
            {(["share", "add", "open"] as const).map((step) => (
              <li key={step}>{t(`push.steps.${step}`)}</li>
            ))}
          </Stack>
        </details>
      </Stack>
    </Panel>
  );
}
