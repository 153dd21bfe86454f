import { byAthlete } from "../athletes/by-athlete.ts";
import { dateInZone } from "../athletes/local-time.ts";
import type { KnownDays } from "../connections/known-days.ts";
import type { Queries } from "../platform/db/database.ts";
import { addDays, dayNumber } from "../training/dates.ts";
import type { Knowledge } from "../training/plans.ts";
import { marksThatExplain } from "./marks/marks.ts";
import type { MarkView } from "./marks/view.ts";

/** So many days without a workout, or a reason for that, suggest a watch that is not being synced. */
const SILENT_DAYS = 7;
/** How far back those days are looked for. */
const RECENT_DAYS = 28;

/** Which days are known, and whether the athlete has gone quiet on those that are. */
export interface Contact extends Knowledge {
  /** Since the last workout or, without one, since joining. */
  quietDays: number;
  /** Too many of them were neither rest nor away. */
  isSilent: boolean;
  /** What says that today is a day away or, failing that, of rest. */
  offToday: MarkView | null;
  /** The latest note on the recent quiet days. */
  note: MarkView | null;
}

export async function withContact<Known extends KnownDays>(
  db: Queries,
  everyone: Known[],
): Promise<(Known & { contact: Contact })[]> {
  if (everyone.length === 0) return [];
  const ids = everyone.map(({ athlete }) => athlete.id);
  const todays = everyone.map(({ today }) => today).sort();
  const recent = { from: addDays(todays[0] ?? "", -RECENT_DAYS), to: todays.at(-1) ?? "" };
  const marks = byAthlete(await marksThatExplain(db, { ids, ...recent }));
  return everyone.map((known) => ({ ...known, contact: contactOf(known, marks(known.athlete.id)) }));
}

function contactOf(known: KnownDays, marks: MarkView[]): Contact {
  const { athlete, today, lastActivity, unknown } = known;
  const quietDays =
    dayNumber(today) - dayNumber(lastActivity?.localDate ?? dateInZone(athlete.createdAt, athlete.timeZone));
  const quietSince = lastActivity ? addDays(lastActivity.localDate, 1) : "0000-01-01";
  const quiet = Array.from({ length: Math.min(quietDays, RECENT_DAYS) }, (_, ago) => addDays(today, -ago));

  const on = (date: string, kind: MarkView["kind"]): MarkView | undefined =>
    marks.findLast((mark) => mark.kind === kind && mark.startDate <= date && date <= mark.endDate);
  const offOn = (date: string): MarkView | null => on(date, "away") ?? on(date, "rest") ?? null;
  const isSilent = quiet.filter((date) => !offOn(date)).length >= SILENT_DAYS;
  return {
    today,
    unknown,
    // Without a connection, nothing arrives until the athlete gets round to uploading it.
    silentSince: isSilent || !known.isConnected ? quietSince : null,
    away: marks.filter(({ kind }) => kind === "away"),
    quietDays,
    isSilent,
    offToday: offOn(today),
    note: quiet.map((date) => on(date, "note")).find(Boolean) ?? null,
  };
}
