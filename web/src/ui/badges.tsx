import type { ReactNode } from "react";
import { useTranslation } from "react-i18next";
import type { ItemOf } from "../api/api.ts";
import css from "./marks.module.css";
import { type Tone, toneStyle } from "./tone.ts";

type RosterEntry = ItemOf<"GET /v1/roster">;
type Day = RosterEntry["figures"];
type PlanStatus = ItemOf<"GET /v1/plans">["status"];
type Tones<Key extends string | null> = Record<NonNullable<Key>, Tone>;

/** `quiet` drops the fill where nothing is wrong, so that in a table only trouble stands out. */
interface Quiet {
  quiet?: boolean;
}

export function Badge({ tone = "neutral", quiet, children }: Quiet & { tone?: Tone; children: ReactNode }): ReactNode {
  return (
    <span className={css.badge} style={toneStyle(tone)} data-quiet={quiet && tone !== "warn" && tone !== "bad"}>
      {children}
    </span>
  );
}

const FORM: Tones<Day["status"]> = {
  overload: "bad",
  productive: "good",
  neutral: "neutral",
  fresh: "info",
  detraining: "warn",
};

const WARNINGS = ["overload", "raised", "spike", "moderate", "high"];

/** Over unknown days a warning still stands, since the known days justify it. Any other verdict does not. */
export function isInDoubt(day: Day, figure: "status" | "acwr" | "injuryRisk"): boolean {
  const verdict = { status: day.status, acwr: day.acwrBand, injuryRisk: day.injuryRisk.band }[figure];
  const isTooEarly = ["noHistory", "shortHistory"].includes(day.missing[figure]?.reason ?? "");
  return day.incomplete.includes(figure) && !isTooEarly && !WARNINGS.includes(verdict ?? "");
}

function NoVerdict({ inDoubt, quiet }: Quiet & { inDoubt: boolean }): ReactNode {
  const { t } = useTranslation();
  return <Badge quiet={quiet}>{t(inDoubt ? "daysMissing" : "notAssessed")}</Badge>;
}

export function FormBadge({ day, quiet }: Quiet & { day: Day }): ReactNode {
  const { t } = useTranslation();
  const [band, inDoubt] = [day.status, isInDoubt(day, "status")];
  if (!band || inDoubt) return <NoVerdict {...{ inDoubt, quiet }} />;
  return (
    <Badge tone={FORM[band]} quiet={quiet}>
      {t(`form.${band}`)}
    </Badge>
  );
}

const RATIO: Tones<Day["acwrBand"]> = { low: "neutral", steady: "good", raised: "warn", spike: "bad" };

export function RatioBadge({ day, quiet }: Quiet & { day: Day }): ReactNode {
  const { t } = useTranslation();
  const [band, inDoubt] = [day.acwrBand, isInDoubt(day, "acwr")];
  if (!band || inDoubt) return <NoVerdict {...{ inDoubt, quiet }} />;
  return (
    <Badge tone={RATIO[band]} quiet={quiet}>
      {t(`ratio.${band}`)}
    </Badge>
  );
}

const RISK: Tones<Day["injuryRisk"]["band"]> = { low: "good", moderate: "warn", high: "bad" };

export function RiskBadge({ day, quiet }: Quiet & { day: Day }): ReactNode {
  const { t } = useTranslation();
  const [band, inDoubt] = [day.injuryRisk.band, isInDoubt(day, "injuryRisk")];
  if (!band || inDoubt) return <NoVerdict {...{ inDoubt, quiet }} />;
  return (
    <Badge tone={RISK[band]} quiet={quiet}>
      {t(`risk.${band}`)}
    </Badge>
  );
}

const SYNC: Tones<RosterEntry["sync"]["state"]> = { ok: "good", broken: "bad", notConnected: "neutral" };

export function SyncBadge({ state, quiet }: Quiet & { state: RosterEntry["sync"]["state"] }): ReactNode {
  const { t } = useTranslation();
  return (
    <Badge tone={SYNC[state]} quiet={quiet}>
      {t(`sync.${state}`)}
    </Badge>
  );
}

export const COMPLIANCE: Tones<PlanStatus> = {
  planned: "neutral",
  onTarget: "good",
  done: "good",
  under: "warn",
  over: "warn",
  farOff: "bad",
  missed: "bad",
  away: "neutral",
  cannotSync: "info",
  nothingUploaded: "neutral",
};

export function ComplianceBadge({ status, quiet }: Quiet & { status: PlanStatus }): ReactNode {
  const { t } = useTranslation();
  return (
    <Badge tone={COMPLIANCE[status]} quiet={quiet}>
      {t(`compliance.${status}`)}
    </Badge>
  );
}
