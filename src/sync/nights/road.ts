import { type Athlete, lockAthlete } from "../../athletes/athletes.ts";
import { dateInZone, zoneOffsetS } from "../../athletes/local-time.ts";
import { confirmGrant } from "../../connections/confirm-grant.ts";
import { connectionsHeldBy, lockConnection, type Source } from "../../connections/connections.ts";
import type { ConnectionDeps } from "../../connections/deps.ts";
import { withSession } from "../../connections/session.ts";
import type { Job } from "../../jobs/job.ts";
import { dropped, rejected } from "../../jobs/outcome.ts";
import { isStillWanted } from "../../jobs/queries.ts";
import { DAY } from "../../platform/clock.ts";
import type { Queries, Tx } from "../../platform/db/database.ts";
import type { Platform } from "../../platform/platform.ts";
import { ProviderError, troubleOf } from "../../providers/errors.ts";
import type { Nights, NightsFound, Zone } from "../../providers/nights.ts";
import type { Session } from "../../providers/session.ts";
import { recordReadings } from "../../recovery/record.ts";
import type { Origin } from "../../vocabulary/notice.ts";
import { MEASURES, type Reading } from "../../vocabulary/recovery.ts";

// The stops that an announced night and a catch-up share.

/** Webhooks do not mark history as such, so nights older than this are taken to be history. */
const NEWS_MS = 3 * DAY;

/** Ends the job unless the athlete has recovery on. */
export async function zoneOfSleeper(db: Queries, athleteId: string): Promise<Zone> {
  const athlete = await db
    .selectFrom("athletes")
    .select(["timeZone", "recovery", "erasingSince"])
    .where("id", "=", athleteId)
    .executeTakeFirst();
  if (!athlete || athlete.recovery === "off" || athlete.erasingSince !== null)
    throw dropped("notWanted", "Recovery is off.");
  return { offsetS: (instant) => zoneOffsetS(athlete.timeZone, instant) };
}

/** Calls for nights. A refusal pauses them alone, unless the provider confirms that the tokens are dead. */
export function askProvider<Result>(
  deps: ConnectionDeps,
  { athleteId, source }: Source,
  call: (nights: Nights, session: Session) => Promise<Result> | undefined,
): Promise<Result> {
  return withSession(deps, { athleteId, source, capability: "nights" }, async (provider, session) => {
    const { nights } = provider;
    const answer = nights && call(nights, session);
    if (!answer) throw rejected("unexpected", "This provider cannot be asked for that.");
    return answer.catch(async (error: unknown) => {
      const trouble = troubleOf(error);
      if (trouble === "unauthorized") await confirmGrant(provider, session);
      else if (trouble !== "forbidden" && trouble !== "misconfigured") throw error;
      const advice = (trouble === "misconfigured" && nights.ifMisconfigured) || nights.ifForbidden;
      throw new ProviderError({ kind: "forbidden" }, advice);
    });
  });
}

/**
 * One transaction: the readings, their events, and whatever must `follow`. It stores nothing for a job that was
 * cancelled, as by an erasure, or taken over: the worker that took it over may have fetched something newer.
 */
export function commitNights(
  deps: Platform,
  job: Job<Source>,
  found: NightsFound & { cause?: Origin },
  follow?: (tx: Tx) => Promise<void>,
): Promise<void> {
  const { athleteId, source } = job.payload;
  return deps.db.transact(async (tx) => {
    const athlete = await lockAthlete(tx, athleteId);
    const connection = (await connectionsHeldBy(tx, athleteId)).find(({ provider }) => provider === source);
    if (!connection || !(await lockConnection(tx, connection.id))) return;
    if (!(await isStillWanted(tx, job))) return;
    const readings = [...found.readings, ...(await unlessUnchanged(tx, job.payload, found.ifChanged))];
    const covers = found.covers && { ...found.covers, measures: MEASURES };
    const cause = found.cause ?? (isNews(deps, athlete, readings) ? "live" : "history");
    if ((await recordReadings(deps, tx, { athleteId, source, readings, mode: found.mode, covers, cause })) !== "off")
      await follow?.(tx);
  });
}

function isNews({ clock }: Platform, { timeZone }: Athlete, readings: Reading[]): boolean {
  const since = dateInZone(clock.now() - NEWS_MS, timeZone);
  return readings.every(({ date }) => date >= since);
}

async function unlessUnchanged(
  tx: Tx,
  { athleteId, source }: Source,
  reading: Reading | undefined,
): Promise<Reading[]> {
  if (!reading) return [];
  const last = await tx
    .selectFrom("readings")
    .select("value")
    .where((eb) => eb.and({ athleteId, source, measure: reading.measure, stands: 1 }))
    .where("date", "<=", reading.date)
    .orderBy("date", "desc")
    .limit(1)
    .executeTakeFirst();
  return last && Math.abs(last.value - reading.value) < 0.01 ? [] : [reading];
}
