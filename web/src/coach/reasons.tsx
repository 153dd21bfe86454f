import {
  type Icon,
  IconAlertTriangle,
  IconBandage,
  IconCalendarX,
  IconHeartbeat,
  IconMoodSad,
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
import { useWords, type Words } from "../recovery/words.ts";
import { type Tone, toneStyle } from "../ui/tone.ts";
import css from "./reasons.module.css";

type Reason = ItemOf<"GET /v1/attention">["reasons"][number];

function worded(
  { code, params }: Reason,
  t: TFunction<"coach">,
  format: Format,
  words: Words,
): [Icon, Tone, string, string] {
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
    case "painReported": {
      const said = t("reason.painAt", { where: words.place(params), date: format.day(params.date) });
      return [IconMoodSad, "bad", t("reason.pain"), params.note ? `${said} “${params.note}”` : said];
    }
    case "hrvDrop":
    case "hrvRise":
    case "restingHrRise": {
      const signal = code === "restingHrRise" ? "restingHr" : "hrv";
      const [week, normal] = [words.value(signal, params.week), words.range(signal, params.low, params.high)];
      return [IconHeartbeat, "warn", t(`reason.${code}`), t("reason.weekAgainst", { week, normal })];
    }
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
  const words = useWords();
  // Each reason of recovery names the same session, and once is enough.
  const warning = reasons.findLast(({ params }) => "hardSession" in params);
  return reasons.map((reason) => {
    const [Drawing, tone, headline, detail] = worded(reason, t, format, words);
    const session = reason === warning && "hardSession" in reason.params && reason.params.hardSession;
    return (
      <p key={JSON.stringify(reason)} className={css.reason} style={toneStyle(tone)}>
        <Drawing size={16} aria-hidden />
        <span>
          <b>{headline}.</b> {detail}
          {session && (
            <>
              {" "}
              <b>{t(`reason.today.${session.kind}`)}</b> {session.name}
            </>
          )}
        </span>
      </p>
    );
  });
}
