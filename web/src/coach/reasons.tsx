import {
  type Icon,
  IconAlertTriangle,
  IconBandage,
  IconCalendarX,
  IconPlugConnectedX,
  IconTrendingUp,
  IconZzz,
} from "@tabler/icons-react";
import type { TFunction } from "i18next";
import type { ReactNode } from "react";
import { useTranslation } from "react-i18next";
import type { ItemOf } from "../api/api.ts";
import type { Format } from "../format/format.ts";
import { useFormat } from "../format/use-format.ts";
import { type Tone, toneStyle } from "../ui/tone.ts";
import css from "./reasons.module.css";

type Reason = ItemOf<"GET /v1/attention">["reasons"][number];

function worded({ code, params }: Reason, t: TFunction<"coach">, format: Format): [Icon, Tone, string, string] {
  switch (code) {
    case "injuryReported":
      return [
        IconBandage,
        "bad",
        t(`reason.${params.kind}`),
        t("reason.since", { date: format.day(params.since, "short") }),
      ];
    case "riskUp": {
      const { score, band, scoreWeekAgo: before } = params;
      const detail = before === null ? t("reason.riskNew", { score }) : t("reason.riskWas", { score, before });
      return [IconAlertTriangle, band === "high" ? "bad" : "warn", t(`reason.${band}Risk`), detail];
    }
    case "loadJump":
      return [
        IconTrendingUp,
        "warn",
        t("reason.loadJump"),
        t("reason.loadJumpBy", { percent: format.percent(params.percent / 100) }),
      ];
    case "connectionBroken":
      return [
        IconPlugConnectedX,
        "info",
        t("reason.broken"),
        t(`reason.fault.${params.health.fault ?? "provider"}`, { provider: params.providerLabel }),
      ];
    case "missedWorkout":
      return [
        IconCalendarX,
        "warn",
        t("reason.missed"),
        t("reason.missedOn", { count: params.count, date: format.day(params.date) }),
      ];
    case "silent": {
      const { days, lastDate, note } = params;
      const detail = t(lastDate ? "reason.silentFor" : "reason.silentSinceJoining", { days });
      return [IconZzz, "neutral", t("reason.silent"), note ? `${detail} ${t("reason.noted", { note })}` : detail];
    }
  }
}

export function Reasons({ reasons }: { reasons: Reason[] }): ReactNode {
  const { t } = useTranslation("coach");
  const format = useFormat();
  return reasons.map((reason) => {
    const [Drawing, tone, headline, detail] = worded(reason, t, format);
    return (
      <p key={JSON.stringify(reason)} className={css.reason} style={toneStyle(tone)}>
        <Drawing size={16} aria-hidden />
        <span>
          <b>{headline}.</b> {detail}
        </span>
      </p>
    );
  });
}
