import type { RateWindows } from "../core/rate-windows.ts";
import type { Account, Stage } from "../core/stage.ts";
import { type Call, DAY_MS, empty, type SimReply, type Webhook, wholeNumber } from "../core/wire.ts";
import { garminError } from "./wire.ts";

interface BackfillDeps {
  stage: Stage;
  windows: RateWindows;
  portal: { historyDays: number };
  key: { tier: string; backfillRefusal: number };
  isEnabled(): boolean;
  /** As a refusal names it. */
  summaryType: string;
  announce(account: Account, isWanted: (start: number) => boolean): Webhook[];
}

const LONGEST_SPAN_MS = 30 * DAY_MS;
const YEAR_3000_MS = Date.UTC(3000, 0);

/** Answers 202 and sends the period's summaries afterwards, as if they were new. */
export function createBackfill({
  stage,
  windows,
  portal,
  key,
  isEnabled,
  summaryType,
  announce,
}: BackfillDeps): (account: Account, call: Call) => SimReply {
  // Kept across reconnections: a period is handed over once.
  const asked = new Map<Account, { from: number; to: number }[]>();

  return (account, { query }) => {
    const refuse = (status: number, message: string): SimReply => garminError(stage, status, message);
    const from = wholeNumber(query, "summaryStartTimeInSeconds") * 1000;
    const to = wholeNumber(query, "summaryEndTimeInSeconds") * 1000;
    if (!(from < to && to < YEAR_3000_MS && from >= 0))
      return refuse(400, "Start and end must be Unix seconds, in order");
    if (to - from > LONGEST_SPAN_MS) return refuse(400, "The time range exceeds 30 days");
    if (key.tier === "starter" || !account.permissions.includes("HISTORICAL_DATA_EXPORT")) {
      return refuse(key.backfillRefusal, `Access denied for ${account.id} required HISTORICAL_DATA_EXPORT`);
    }
    if (!isEnabled()) return refuse(400, `Endpoint not enabled for summary type: ${summaryType}`);
    const floor = (account.connectedAt ?? 0) - portal.historyDays * DAY_MS;
    if (from < floor) {
      const finerThanJavaScript = new Date(floor).toISOString().replace("Z", "000417Z");
      return refuse(400, `start ${new Date(from).toISOString()} before min start time of ${finerThanJavaScript}`);
    }
    const earlier = asked.get(account) ?? [];
    if (earlier.some((period) => period.from <= from && to <= period.to))
      return refuse(409, "duplicate backfill processed");
    if (windows.spend(Math.ceil((to - from) / DAY_MS))) return refuse(429, "Too many requests");

    // Of a period that overlaps an earlier one, only the new part is sent.
    const isNew = (start: number): boolean =>
      start >= from && start <= to && !earlier.some((period) => start >= period.from && start <= period.to);
    asked.set(account, [...earlier, { from, to }]);
    stage.sendLater(announce(account, isNew));
    return empty(202);
  };
}
