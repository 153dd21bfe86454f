import { z } from "zod";
import type { Reading } from "../../vocabulary/recovery.ts";
import type { Nights, NightsFound } from "../nights.ts";
import { calendarDate, datePage, LATE_NIGHTS_MS, readingsOf } from "../readings.ts";
import type { Session } from "../session.ts";
import type { ProviderContext } from "../settings.ts";
import { HOUR_MS } from "../time.ts";
import { flag, orNull, readReply } from "../wire.ts";
import { type IntervalsApi, LABEL } from "./api.ts";

/** A value that cannot be read spoils its row, so that it is not taken for one that the athlete cleared. */
const figure = z.number().nullish();
const rowSchema = z.object({
  id: calendarDate,
  sleepSecs: figure,
  hrv: figure,
  hrvSDNN: figure,
  restingHR: figure,
  weight: figure,
  tempRestingHR: flag,
  tempWeight: flag,
});
const FIELDS = Object.keys(rowSchema.shape).join(",");
const DAYS_A_CALL = 366;

/** The dates that a webhook named. Nothing orders its records, so they are read afresh. */
const askSchema = z.object({ first: calendarDate.nullable(), last: calendarDate.nullable() });

/** A value that is marked as temporary has been carried forward from an earlier day. */
function dayIn(row: z.infer<typeof rowSchema>): Reading[] {
  return readingsOf(row.id, {
    sleepS: [row.sleepSecs, "unstated"],
    hrvRmssdMs: [row.hrv, "unstated"],
    hrvSdnnMs: [row.hrvSDNN, "unstated"],
    restingHr: [row.tempRestingHR ? null : row.restingHR, "unstated"],
    weightKg: [row.tempWeight ? null : row.weight, "unstated"],
  });
}

export function createNights(api: IntervalsApi, { now }: ProviderContext): Nights {
  async function wellness(session: Session, from: string, to: string): Promise<NightsFound> {
    const path = `/athlete/${encodeURIComponent(session.providerUserId)}/wellness?oldest=${from}&newest=${to}&fields=${FIELDS}`;
    const reply = await api(session, path, { what: "wellness" });
    const rows = readReply(z.array(orNull(rowSchema)), reply, `${LABEL}'s wellness`);
    const readings = rows.flatMap((row) => (row ? dayIn(row) : []));
    return { readings, mode: "current", covers: rows.length > 0 && rows.every(Boolean) ? { from, to } : undefined };
  }

  return {
    async fetch(session, ask) {
      const { first, last } = askSchema.parse(ask);
      const [from, to] = first && last ? [Date.parse(first), Date.parse(last)] : [now() - LATE_NIGHTS_MS, now()];
      const dates = datePage({ from, to }, null, DAYS_A_CALL);
      return wellness(session, dates.first, dates.last);
    },
    async page(session, { from, to, missed }, cursor) {
      const { first, last, next } = datePage({ from: from - LATE_NIGHTS_MS, to }, cursor, DAYS_A_CALL);
      const found = await wellness(session, first, last);
      // It may come to withhold what it has from Garmin, which must not take months of stored nights with it.
      return { ...found, covers: missed ? undefined : found.covers, next };
    },
    reachDays: null,
    everyMs: HOUR_MS,
    asksAgain: true,
    ifForbidden: `Connect ${LABEL} again, and allow wellness data.`,
  };
}
