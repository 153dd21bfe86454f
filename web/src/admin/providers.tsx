import { Button, Group, Stack } from "@mantine/core";
import { IconPlugConnected } from "@tabler/icons-react";
import { Fragment, type ReactNode } from "react";
import { useTranslation } from "react-i18next";
import { Particulars } from "../activity/particulars.tsx";
import { api, type ItemOf, type ReplyOf } from "../api/api.ts";
import { useAction, useApi } from "../api/queries.ts";
import { useFormat } from "../format/use-format.ts";
import { Badge } from "../ui/badges.tsx";
import { Meter, Note, Panel } from "../ui/layout.tsx";
import { Empty, Loaded, Notice } from "../ui/states.tsx";
import { toastError } from "../ui/toast.tsx";
import css from "./providers.module.css";
import { WATCHING } from "./watching.ts";

type Provider = ItemOf<"GET /v1/providers/health">;
type Counts = Pick<ReplyOf<"GET /v1/status">, "counts">;

/** No provider grants this many calls. It is how a header says "no limit", as the simulator's do in the demo. */
const UNLIMITED = 1e9;

export function Providers({ counts }: Counts): ReactNode {
  const { t } = useTranslation("admin");
  const providers = useApi("GET /v1/providers/health", {}, WATCHING);
  return (
    <Panel title={t("provider.title")}>
      <Loaded query={providers}>
        {({ items }) =>
          items.length === 0 ? (
            <Empty icon={IconPlugConnected} title={t("provider.none")}>
              {t("provider.noneAdvice")}
            </Empty>
          ) : (
            <div className={css.providers}>
              {items.map((provider) => (
                <ProviderCard key={provider.name} provider={provider} counts={counts} />
              ))}
            </div>
          )
        }
      </Loaded>
    </Panel>
  );
}

function ProviderCard({ provider, counts }: Counts & { provider: Provider }): ReactNode {
  const { t } = useTranslation(["admin", "activity"]);
  const format = useFormat();
  const { label, health, lastFailure, subscription, backgroundHeldUntil } = provider;
  const counted = (what: string): number =>
    counts.find((count) => count.name === what && count.label === provider.name)?.value ?? 0;
  // Where a provider cannot be asked about its webhooks, their arrival is the answer.
  const doubted =
    subscription && (subscription.state === "unknown" ? counted("notices") === 0 : subscription.state !== "active");
  // The rarer counts appear once they have something to say.
  const facts = [
    ["connections", provider.connections],
    ["notices", counted("notices")],
    ["paused", provider.pausedConnections || null],
    ["refused", counted("refused") || null],
    ["held", counted("held") || null],
  ] as const;
  return (
    <section className={css.provider} aria-label={label}>
      <Group justify="space-between" gap="xs">
        <h3>{label}</h3>
        <Badge tone={health.fault === null ? "good" : health.fault === "operator" ? "bad" : "warn"}>
          {t(`health.${health.code}`)}
        </Badge>
      </Group>
      {health.since && <Note>{t("provider.since", { time: format.moment(health.since) })}</Note>}
      {health.retryAt && <Note>{t("provider.retry", { time: format.moment(health.retryAt) })}</Note>}
      {backgroundHeldUntil && <Note>{t("provider.backgroundHeld", { time: format.moment(backgroundHeldUntil) })}</Note>}
      {provider.lastFailureAt && (
        <Note>{t("provider.lastFailure", { time: format.moment(provider.lastFailureAt) })}</Note>
      )}
      {provider.missedPeriods.map((period) => (
        <MissedPeriod key={period.from} provider={provider} period={period} />
      ))}
      {doubted && <p>{t(`provider.subscription.${subscription.state}`)}</p>}
      {provider.surprises.map(({ code, about, message, lastSeenAt }) => (
        <Note key={message}>{t(`provider.surprise.${code}`, { about, time: format.moment(lastSeenAt) })}</Note>
      ))}
      <Particulars
        lines={[
          lastFailure,
          doubted && subscription.state !== "unknown" ? subscription.message : null,
          ...provider.surprises.map(({ message }) => message),
        ]}
      />
      <dl>
        {facts.map(
          ([fact, value]) =>
            value !== null && (
              <Fragment key={fact}>
                <dt>{t(`provider.${fact}`)}</dt>
                <dd>{format.number(value)}</dd>
              </Fragment>
            ),
        )}
        <dt>{t("provider.checked")}</dt>
        <dd>{format.duration(provider.checkEveryS)}</dd>
      </dl>
      {provider.budgets.map((budget) => (
        <Budget key={budget.name} {...budget} />
      ))}
    </section>
  );
}

function MissedPeriod({
  provider,
  period,
}: {
  provider: Provider;
  period: Provider["missedPeriods"][number];
}): ReactNode {
  const { t } = useTranslation("admin");
  const format = useFormat();
  const { from, to, athletes: count } = period;
  const request = { params: { name: provider.name }, body: { from, to } };
  const resent = useAction(() => api.call("POST /v1/providers/{name}/resent", request), { onError: toastError });
  return (
    <Notice tone="warn">
      {t("provider.missed", { provider: provider.label, from: format.moment(from), to: format.moment(to), count })}
      <Button
        display="block"
        mt="xs"
        size="xs"
        variant="default"
        loading={resent.isPending}
        onClick={() => resent.mutate()}
      >
        {t("provider.resent")}
      </Button>
    </Notice>
  );
}

function Budget({ name, used, limit, resetsAt }: Provider["budgets"][number]): ReactNode {
  const { t } = useTranslation("admin");
  const format = useFormat();
  const window = (["15-minutes", "5-minutes", "hour", "day", "history-and-checks", "own-count"] as const).find((each) =>
    name.endsWith(each),
  );
  const limited = limit < UNLIMITED;
  const what = t(name.startsWith("read") ? "budget.reads" : "budget.calls");
  return (
    <Stack gap={4} title={resetsAt ? t("provider.resets", { time: format.moment(resetsAt) }) : undefined}>
      <dl>
        <dt>{window ? t(`budget.window.${window}`, { what }) : what}</dt>
        <dd>
          {limited
            ? `${format.number(used)} / ${format.number(limit)}`
            : t("budget.unlimited", { used: format.number(used) })}
        </dd>
      </dl>
      {limited && <Meter share={used / limit} colour={used >= 0.8 * limit ? "var(--series-chestnut)" : undefined} />}
    </Stack>
  );
}
