import { z } from "zod";
import type { Reading } from "../../vocabulary/recovery.ts";
import { dateIn, dateTime } from "../local-times.ts";
import type { Nights, Zone } from "../nights.ts";
import { calendarDate, readingsOf } from "../readings.ts";
import type { Session } from "../session.ts";
import { HOUR_MS } from "../time.ts";
import { orNull, readReply, text } from "../wire.ts";
import { ACCEPT_CONSENTS, type PolarApi, readAs } from "./api.ts";

/** Polar says "no data" with 0 or -1. */
const figure = orNull(z.number().overwrite((value) => Math.max(value, 0)));

const nightSchema = z.object({
  date: calendarDate,
  light_sleep: figure,
  deep_sleep: figure,
  rem_sleep: figure,
  unrecognized_sleep_stage: figure,
});
const rechargeSchema = z.object({ date: calendarDate, heart_rate_avg: figure, heart_rate_variability_avg: figure });
const nightsReply = z.object({ nights: z.array(orNull(nightSchema)).nullish() });
const rechargesReply = z.object({ recharges: z.array(orNull(rechargeSchema)).nullish() });
/** Its resting heart rate is a setting, and is left alone. */
const physicalInfo = z.object({ weight: figure, weight_source: text, modified: orNull(dateTime) });

/** The date of a night, or null for the weight. */
const askSchema = z.object({ date: calendarDate.nullable() });

function sleepIn(night: z.infer<typeof nightSchema> | null): Reading[] {
  if (!night) return [];
  const stages = [night.light_sleep, night.deep_sleep, night.rem_sleep, night.unrecognized_sleep_stage];
  return readingsOf(night.date, { sleepS: [stages.reduce((sum: number, stage) => sum + (stage ?? 0), 0), "asleep"] });
}

function rechargeIn(recharge: z.infer<typeof rechargeSchema> | null): Reading[] {
  if (!recharge) return [];
  const { date, heart_rate_variability_avg: hrv, heart_rate_avg: heartRate } = recharge;
  return readingsOf(date, { hrvRmssdMs: [hrv, "firstHours"], restingHr: [heartRate, "firstHours"] });
}

export function createNights(api: PolarApi): Nights {
  /** Null where Polar has none. */
  async function get<Reply>(
    session: Session,
    what: string,
    path: string,
    schema: z.ZodType<Reply>,
  ): Promise<Reply | null> {
    const reply = await readAs(api, session, { what, url: `${api.base}/users/${path}`, expect: [404] });
    return reply.status === 200 ? readReply(schema, reply, `Polar's ${what}`) : null;
  }

  async function weight(session: Session, zone: Zone): Promise<Reading | undefined> {
    const info = await get(session, "physical information", "physical-info", physicalInfo);
    if (!info?.modified || !["SOURCE_USER", "SOURCE_MEASURED"].includes(info.weight_source ?? "")) return undefined;
    return readingsOf(dateIn(zone, info.modified), { weightKg: [info.weight, "unstated"] })[0];
  }

  return {
    async fetch(session, ask, zone) {
      const { date } = askSchema.parse(ask);
      if (date === null) return { readings: [], mode: "current", ifChanged: await weight(session, zone) };
      const night = await get(session, "sleep", `sleep/${date}`, nightSchema);
      // It has no event of its own, may come later than the sleep, and on some watches never does.
      const recharge = await get(session, "Nightly Recharge", `nightly-recharge/${date}`, rechargeSchema);
      return {
        readings: [...sleepIn(night), ...rechargeIn(recharge)],
        mode: "current",
        unfinished: !night || !recharge,
      };
    },

    /** The lists take no dates. */
    async page(session, _wanted, _cursor, zone) {
      const nights = (await get(session, "sleep", "sleep", nightsReply))?.nights ?? [];
      const recharges = (await get(session, "Nightly Recharge", "nightly-recharge", rechargesReply))?.recharges ?? [];
      const readings = [...nights.flatMap(sleepIn), ...recharges.flatMap(rechargeIn)];
      return { readings, mode: "current", ifChanged: await weight(session, zone), next: null };
    },

    reachDays: 28,
    everyMs: 8 * HOUR_MS,
    ifForbidden: `${ACCEPT_CONSENTS} If that does not help, connect again.`,
  };
}
