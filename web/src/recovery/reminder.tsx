import { NativeSelect, Stack, Switch } from "@mantine/core";
import { Link } from "@tanstack/react-router";
import type { ReactNode } from "react";
import { useTranslation } from "react-i18next";
import { api } from "../api/api.ts";
import { useAction, useAll, useApi } from "../api/queries.ts";
import { useAthlete } from "../athlete/athlete-page.tsx";
import { useFormat } from "../format/use-format.ts";
import { Panel } from "../ui/layout.tsx";
import { Loaded, Notice } from "../ui/states.tsx";
import { toastError } from "../ui/toast.tsx";

const USUAL_TIME = "07:30";
/** Every quarter of an hour, from four until noon. */
const TIMES = Array.from({ length: 33 }, (_, step) => new Date((16 + step) * 900_000).toISOString().slice(11, 16));

export function Reminder(): ReactNode {
  const { t } = useTranslation("recovery");
  const format = useFormat();
  const { params, timeZone, today, pathTo } = useAthlete();
  const reminder = useApi("GET /v1/athletes/{id}/check-in-reminder", { params });
  const devices = useAll("GET /v1/me/push-subscriptions").data;
  const change = useAction(
    (localTime: string | null) => api.call("PUT /v1/athletes/{id}/check-in-reminder", { params, body: { localTime } }),
    { onError: toastError },
  );
  return (
    <Panel title={t("reminder.title")}>
      <Loaded query={reminder}>
        {({ localTime: saved }) => {
          const time = change.isPending ? change.variables : saved;
          return (
            <Stack gap="sm">
              <Switch
                label={t("reminder.label")}
                description={t("reminder.note")}
                checked={time !== null}
                onChange={({ currentTarget }) => change.mutate(currentTarget.checked ? USUAL_TIME : null)}
              />
              {time && (
                <NativeSelect
                  label={t("reminder.time")}
                  description={t("reminder.zone", { zone: timeZone.replaceAll("_", " ") })}
                  data={[...new Set([...TIMES, time])]
                    .sort()
                    .map((value) => ({ value, label: format.localTime(`${today}T${value}Z`, 0) }))}
                  value={time}
                  onChange={({ currentTarget }) => change.mutate(currentTarget.value)}
                />
              )}
              {time && devices?.length === 0 && (
                <Notice tone="warn">
                  {t("reminder.noDevice")} <Link to={pathTo("settings")}>{t("reminder.turnOnPush")}</Link>
                </Notice>
              )}
            </Stack>
          );
        }}
      </Loaded>
    </Panel>
  );
}
