import { Button, Group } from "@mantine/core";
import { Link } from "@tanstack/react-router";
import { type ReactNode, useState } from "react";
import { useTranslation } from "react-i18next";
import { api, type ItemOf } from "../../api/api.ts";
import { useAction } from "../../api/queries.ts";
import { addDays } from "../../format/days.ts";
import { useFormat } from "../../format/use-format.ts";
import { Notice } from "../../ui/states.tsx";
import { toastError } from "../../ui/toast.tsx";
import { useAthlete } from "../athlete-page.tsx";

type Unknown = ItemOf<"GET /v1/athletes/{id}/unknown-days">;
type Days = { from: string; to: string };

/** Older ones weigh on none of today's figures. */
const RECENT_DAYS = 42;

/** Workouts that are on their way are the connection's to tell of, and the time before it is the history's. */
export function useMissingDays(): (Unknown & { from: string })[] {
  const { unknown, today } = useAthlete();
  const recent = unknown.flatMap(({ from, ...days }) => {
    const isComing = days.pending && ["stuck", "beforeConnection"].includes(days.reason);
    // A day each would fill the page, so the connection counts these in one notice.
    return from === null || isComing || days.reason === "withheld" || (days.to ?? today) <= addDays(today, -RECENT_DAYS)
      ? []
      : { ...days, from };
  });
  return [...new Map(recent.map((days) => [`${days.from} ${days.to}`, days])).values()];
}

/** Says which days are missing and why, and offers the ways to make them known. */
export function MissingDays(): ReactNode {
  const { t } = useTranslation("athlete");
  const format = useFormat();
  const { params, today, own, pathTo } = useAthlete();
  const [confirmed, setConfirmed] = useState<Days | null>(null);
  const confirm = useAction((body: Days) => api.call("POST /v1/athletes/{id}/rest-days", { params, body }), {
    onDone: (_, days) => setConfirmed(days),
    onError: toastError,
  });
  const undo = useAction((query: Days) => api.call("DELETE /v1/athletes/{id}/rest-days", { params, query }), {
    onDone: () => setConfirmed(null),
    onError: toastError,
  });
  const named = ({ from, to }: Days): string => (from === to ? format.day(from, "short") : format.dayRange(from, to));
  return (
    <>
      {useMissingDays().map(({ from, to, reason, providerLabel: provider, pending }) => {
        // While the cause lasts, no one can vouch for today.
        const over = { from, to: to ?? addDays(today, -1) };
        return (
          <Notice key={`${from} ${to}`} tone={pending ? "info" : "warn"}>
            <b>{t("unknown.days", { days: named({ from, to: to ?? today }) })}</b>{" "}
            {t(`unknown.reason.${reason}`, { provider })} {t(pending ? "unknown.pending" : "unknown.lost")}
            {!pending && (
              <Group gap="xs" mt="xs">
                {to === null && (
                  <Button component={Link} to={pathTo("connections")} size="xs">
                    {t("watch.reconnect")}
                  </Button>
                )}
                <Button component={Link} to={pathTo("import")} size="xs" variant="default">
                  {t("import.title")}
                </Button>
                {over.from <= over.to && (
                  <Button size="xs" variant="default" disabled={confirm.isPending} onClick={() => confirm.mutate(over)}>
                    {t(own ? "unknown.rested" : "unknown.theyRested")}
                  </Button>
                )}
              </Group>
            )}
          </Notice>
        );
      })}
      {confirmed && (
        <Notice tone="good">
          {t("unknown.confirmed", { days: named(confirmed) })}{" "}
          <Button size="compact-xs" variant="default" loading={undo.isPending} onClick={() => undo.mutate(confirmed)}>
            {t("unknown.undo")}
          </Button>
        </Notice>
      )}
    </>
  );
}
