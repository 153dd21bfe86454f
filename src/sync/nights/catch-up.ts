import { type Capability, findCapability, updateCapability } from "../../connections/capabilities.ts";
import { connectionsHeldBy } from "../../connections/connections.ts";
import type { ConnectionDeps } from "../../connections/deps.ts";
import { announceConnection } from "../../connections/health.ts";
import { CATCH_UP_NIGHTS, type NightsListing } from "../../connections/jobs.ts";
import { placeOfNights, tendNights } from "../../connections/nights.ts";
import { saveProviderState } from "../../connections/provider-state.ts";
import { enqueue } from "../../jobs/enqueue.ts";
import type { Job } from "../../jobs/job.ts";
import { dropped, EndJob } from "../../jobs/outcome.ts";
import { DAY, HOUR } from "../../platform/clock.ts";
import { dateIn } from "../../providers/local-times.ts";
import type { Nights, NightsPage, NightsWanted } from "../../providers/nights.ts";
import { addDays } from "../../training/dates.ts";
import { whileConnected } from "../catch-up/listed.ts";
import { askProvider, commitNights, zoneOfSleeper } from "./road.ts";

/** Starts or stops the nights of each of the athlete's connections. */
export async function followChoice(deps: ConnectionDeps, athleteId: string): Promise<void> {
  for (const { id, provider } of await connectionsHeldBy(deps.db, athleteId)) {
    if (!deps.providers.get(provider)?.nights) continue;
    await whileConnected(deps, id, async (tx, connection) => {
      await tendNights(deps, tx, connection, { history: true, atOnce: true });
      await announceConnection(deps, tx, "connection.updated", connection);
    });
    // Its subscription may be for workouts alone.
    await saveProviderState(deps.db, provider, { subscriptionDueAt: deps.clock.now() });
  }
}

/** One page of a connection's history, or of what its webhooks may have missed. Each page queues the next. */
export async function catchUpNights(deps: ConnectionDeps, job: Job<NightsListing>): Promise<void> {
  const { athleteId, source, connectionId, cursor = null } = job.payload;
  const zone = await zoneOfSleeper(deps.db, athleteId);
  const granted = await findCapability(deps.db, connectionId, "nights");
  const nights = deps.providers.get(source)?.nights;
  if (!granted || !nights) return;

  const wanted = job.payload.wanted ?? wantedNow(granted, nights, deps.clock.now());
  const page = await askProvider(deps, job.payload, (_, session) => nights.page(session, wanted, cursor, zone)).catch(
    (error: unknown) => {
      // The next check asks again, so an outage leaves no dead letter for each athlete.
      const isOutage = error instanceof EndJob && error.outcome.is === "failed";
      throw isOutage && job.lastAttempt && granted.progress === "done" ? dropped("providerDown", error.message) : error;
    },
  );

  const cause = wanted.missed ? "history" : "live";
  await commitNights(deps, job, { ...after(dateIn(zone, granted.periodFrom ?? 0), page), cause }, async (tx) => {
    if (page.next !== null) {
      const rest = page.restMs ? { notBefore: deps.clock.now() + page.restMs } : {};
      const next = { ...job.payload, wanted, cursor: page.next };
      return enqueue(deps, tx, [CATCH_UP_NIGHTS.job(next, { ...placeOfNights(job.payload), ...rest })]);
    }
    const shortfall = wanted.missed ? (page.shortfall ?? null) : granted.shortfall;
    await updateCapability(tx, connectionId, "nights", { progress: "done", periodUntil: wanted.to, shortfall });
    if (granted.progress === "done" && shortfall === granted.shortfall) return;
    await announceConnection(deps, tx, "connection.updated", { id: connectionId, athleteId });
  });
}

function wantedNow({ progress, periodUntil, trouble }: Capability, nights: Nights, now: number): NightsWanted {
  const earliest = nights.reachDays === null ? 0 : now - nights.reachDays * DAY;
  const from = Math.min(Math.max(periodUntil ?? now, earliest), now);
  const isOverdue = now - from > 2 * nights.everyMs + 12 * HOUR;
  return { from, to: now, missed: progress === "listing" || trouble !== null || isOverdue };
}

/** Drops the dates up to `floor`, since providers give more than was asked. */
function after(floor: string, page: NightsPage): NightsPage {
  const { readings, ifChanged, covers } = page;
  return {
    ...page,
    readings: readings.filter(({ date }) => date > floor),
    ifChanged: ifChanged && ifChanged.date > floor ? ifChanged : undefined,
    covers:
      covers && covers.to > floor
        ? { ...covers, from: covers.from > floor ? covers.from : addDays(floor, 1) }
        : undefined,
  };
}
