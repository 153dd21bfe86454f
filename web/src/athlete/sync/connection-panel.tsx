import { Button, Checkbox, Group, Stack } from "@mantine/core";
import { IconRefresh } from "@tabler/icons-react";
import { Link } from "@tanstack/react-router";
import { type ReactNode, useState } from "react";
import { useTranslation } from "react-i18next";
import { Fact, Facts } from "../../activity/facts.tsx";
import { api } from "../../api/api.ts";
import { useAction } from "../../api/queries.ts";
import { useFormat } from "../../format/use-format.ts";
import { SyncBadge } from "../../ui/badges.tsx";
import { Dialog } from "../../ui/dialog.tsx";
import { Form, useForm } from "../../ui/form.tsx";
import { Meter, Note, Panel } from "../../ui/layout.tsx";
import { Notice } from "../../ui/states.tsx";
import { toast, toastError } from "../../ui/toast.tsx";
import { useAthlete, useInCharge } from "../athlete-page.tsx";
import { ConnectButton } from "./connect-button.tsx";
import { type Connection, healthSentence } from "./health-sentence.ts";
import { OlderWorkouts } from "./older-workouts.tsx";
import { SendingSwitch } from "./sending-switch.tsx";

/** `manage` adds the history and the means to disconnect. */
export function ConnectionPanel({ connection, manage }: { connection: Connection; manage?: boolean }): ReactNode {
  const { t } = useTranslation("athlete");
  const format = useFormat();
  const inCharge = useInCharge();
  const [leaving, setLeaving] = useState(false);
  const {
    id,
    health,
    providerLabel: provider,
    lastSyncAt,
    lastWorkoutAt,
    waitingWorkouts,
    failedWorkouts,
  } = connection;
  const sync = useAction(() => api.call("POST /v1/connections/{id}/sync", { params: { id } }), {
    onDone: () => toast(t("watch.syncAsked", { provider })),
    onError: toastError,
  });
  const needsAthlete = health.fault === "athlete";
  return (
    <Panel title={provider} actions={<SyncBadge state={health.canSync ? "ok" : "broken"} />}>
      <Stack gap="sm">
        {health.fault ? (
          <Notice tone="warn">
            {healthSentence(connection)}{" "}
            {needsAthlete && inCharge && connection.byKey
              ? t("key.refused")
              : t(`watch.move.${needsAthlete && !inCharge ? "coach" : health.fault}`)}
          </Notice>
        ) : (
          <p>
            {healthSentence(connection)} {connection.byKey && t("key.polled", { provider })}
          </p>
        )}
        <Facts>
          <Fact label={t("watch.lastSync")}>{lastSyncAt ? format.ago(lastSyncAt) : t("watch.never")}</Fact>
          <Fact label={t("watch.lastWorkout")}>{lastWorkoutAt ? format.moment(lastWorkoutAt) : t("watch.never")}</Fact>
          {health.fault && health.since && <Fact label={t("watch.since")}>{format.moment(health.since)}</Fact>}
          {health.retryAt && <Fact label={t("watch.retry")}>{format.moment(health.retryAt)}</Fact>}
          {waitingWorkouts > 0 && (
            <Fact label={t(needsAthlete ? "unknown.waiting" : "watch.waiting")}>{waitingWorkouts}</Fact>
          )}
          {failedWorkouts > 0 && <Fact label={t("watch.failed")}>{failedWorkouts}</Fact>}
        </Facts>
        <Withheld connection={connection} />
        {manage && <History connection={connection} />}
        {manage && <SendingSwitch connection={connection} />}
        <Group gap="xs">
          {inCharge && (needsAthlete || manage) && (
            <ConnectButton provider={connection.provider} variant={needsAthlete ? "filled" : "default"}>
              {t("watch.reconnect")}
            </ConnectButton>
          )}
          <Button
            variant={manage || needsAthlete ? "default" : "filled"}
            leftSection={<IconRefresh size={16} />}
            loading={sync.isPending}
            onClick={() => sync.mutate()}
          >
            {t("watch.sync")}
          </Button>
          {manage && inCharge && <OlderWorkouts connection={connection} />}
          {manage && inCharge && (
            <Button variant="subtle" color="red" onClick={() => setLeaving(true)}>
              {t("watch.disconnect")}
            </Button>
          )}
        </Group>
      </Stack>
      {leaving && <Disconnect connection={connection} onClose={() => setLeaving(false)} />}
    </Panel>
  );
}

function History({ connection: { history, providerLabel: provider } }: { connection: Connection }): ReactNode {
  const { t } = useTranslation("athlete");
  const { pathTo } = useAthlete();
  const { state, stored, remaining, estimatedEndAt, shortfall } = history;
  const format = useFormat();
  const reach = shortfall?.code === "providerLimit" && shortfall.reachDays;
  return (
    <Stack gap={6} aria-live="polite">
      <Note>
        {t(`history.${state}`, { count: stored, provider })}{" "}
        {!!remaining && t("history.remaining", { count: remaining })}{" "}
        {estimatedEndAt && t("history.estimate", { time: format.moment(estimatedEndAt) })}
      </Note>
      {!!remaining && <Meter share={stored / (stored + remaining)} />}
      {(shortfall || state === "failed") && (
        <Notice tone="info">
          {shortfall?.reason
            ? t(`unknown.history.${shortfall.reason}`, { provider })
            : reach
              ? t("history.limit", { provider, count: reach })
              : t("history.short", { provider })}{" "}
          <Link to={pathTo("import")}>{t("history.import")}</Link>
        </Notice>
      )}
    </Stack>
  );
}

function Withheld({ connection: { withheld, providerLabel: provider } }: { connection: Connection }): ReactNode {
  const { t } = useTranslation("athlete");
  const { pathTo } = useAthlete();
  return withheld.map(({ origin, count }) => (
    <Notice key={origin} tone="info">
      {t("key.withheld", { count, origin, provider })} <Link to={pathTo("import")}>{t("key.withheldAdvice")}</Link>
    </Notice>
  ));
}

function Disconnect({ connection, onClose }: { connection: Connection; onClose(): void }): ReactNode {
  const { t } = useTranslation("athlete");
  const { id, providerLabel: provider, erasesOnDisconnect } = connection;
  const form = useForm(
    { erase: false },
    (query) => api.call("DELETE /v1/connections/{id}", { params: { id }, query }),
    onClose,
  );
  return (
    <Dialog title={t("watch.disconnectTitle", { provider })} onClose={onClose}>
      <Form form={form} submit={t("watch.disconnect")} danger onCancel={onClose}>
        <p>{t(connection.byKey ? "key.disconnectNote" : "watch.disconnectNote", { provider })}</p>
        {erasesOnDisconnect ? (
          <Notice tone="warn">{t("watch.erases", { provider })}</Notice>
        ) : (
          <Checkbox
            label={t("watch.alsoErase", { provider })}
            description={t("watch.alsoEraseNote")}
            checked={form.values.erase}
            onChange={(event) => form.set({ erase: event.currentTarget.checked })}
          />
        )}
      </Form>
    </Dialog>
  );
}
