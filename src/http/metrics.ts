import { Counter, collectDefaultMetrics, Gauge, Registry } from "prom-client";
import { providerHealth } from "../connections/providers.ts";
import { laneStatuses } from "../jobs/status.ts";
import { lastUpkeepAt } from "../jobs/trusted-time.ts";
import { failingEndpoints } from "../notify/webhooks/failing.ts";
import { SECOND } from "../platform/clock.ts";
import { listTroubles, Trouble } from "../platform/troubles.ts";
import { stopLatencies } from "../sync/journeys/latency.ts";
import type { HttpDeps } from "./deps.ts";
import { vitalsOf } from "./vitals.ts";

type NewGauge = (name: string, help: string, ...labelNames: string[]) => Gauge;

let processRegistry: Registry | undefined;

/** Watching the process has a cost, so it begins with the first scrape. */
function processMetrics(): Registry {
  if (!processRegistry) {
    processRegistry = new Registry();
    collectDefaultMetrics({ register: processRegistry });
  }
  return processRegistry;
}

/** Prometheus text, which names no athlete. Most of it comes from the database, so any one process reports for all. */
export async function metricsText(deps: HttpDeps): Promise<string> {
  const registry = new Registry();
  const about = (name: string, help: string, labelNames: string[]) => ({
    name,
    help,
    labelNames,
    registers: [registry],
  });
  const gauge: NewGauge = (name, help, ...labels) => new Gauge(about(name, help, labels));

  const vitals = vitalsOf(deps);
  // Both write, and so both wait while the database is locked. One after the other would outlast a scrape.
  const [fault, totals] = await Promise.all([vitals.fault(), deps.counters.totals()]);
  gauge("lapwing_ready", "1 if this process can write to its storage.").set(fault ? 0 : 1);
  const failed = new Counter(about("lapwing_failed_requests_total", "This process's replies, by status.", ["status"]));
  for (const [status, count] of vitals.failedRequests) failed.inc({ status }, count);
  const counts = new Counter(
    about("lapwing_counted_total", "Notices, refusals, ignored events and duplicates.", ["what", "of"]),
  );
  for (const { name, label, value } of totals) counts.inc({ what: name, of: label }, value);

  for (const measure of [queue, outside, installation]) await measure(deps, gauge);
  return Registry.merge([registry, processMetrics()]).metrics();
}

async function queue(deps: HttpDeps, gauge: NewGauge): Promise<void> {
  const jobs = gauge("lapwing_jobs", "Jobs by lane and state.", "lane", "state");
  const oldest = gauge("lapwing_oldest_queued_seconds", "Age of the oldest queued job.", "lane");
  for (const { lane, oldestQueuedS, ...states } of await laneStatuses(deps)) {
    for (const [state, count] of Object.entries(states)) jobs.set({ lane, state }, count);
    oldest.set({ lane }, oldestQueuedS ?? 0);
  }

  const latency = gauge("lapwing_stop_seconds", "Time to each stop, over recent live workouts.", "stop", "quantile");
  for (const { stop, medianMs, p99Ms } of await stopLatencies(deps.db)) {
    if (medianMs !== null) latency.set({ stop, quantile: "0.5" }, medianMs / SECOND);
    if (p99Ms !== null) latency.set({ stop, quantile: "0.99" }, p99Ms / SECOND);
  }
}

async function outside(deps: HttpDeps, gauge: NewGauge): Promise<void> {
  const healthy = gauge("lapwing_provider_healthy", "1 or 0, with the health's code.", "provider", "code");
  const all = gauge("lapwing_connections", "Connections to each provider.", "provider");
  const paused = gauge("lapwing_paused_connections", "Those whose workouts cannot be fetched.", "provider");
  const missed = gauge("lapwing_periods_to_resend", "Downtime that must be resent from a portal.", "provider");
  for (const { name: provider, health, connections, pausedConnections, missedPeriods } of await providerHealth(deps)) {
    healthy.set({ provider, code: health.code }, health.canSync ? 1 : 0);
    all.set({ provider }, connections);
    paused.set({ provider }, pausedConnections);
    missed.set({ provider }, missedPeriods.length);
  }

  const failing = gauge("lapwing_receiver_failing_seconds", "How long a webhook receiver has failed.", "endpoint");
  for (const { id, failingSince } of await failingEndpoints(deps.db)) {
    failing.set({ endpoint: id }, (deps.clock.now() - failingSince) / SECOND);
  }
}

async function installation(deps: HttpDeps, gauge: NewGauge): Promise<void> {
  const troubles = gauge("lapwing_troubles", "What is wrong with the installation itself.", "kind");
  const present = await listTroubles(deps.db);
  for (const kind of Trouble.shape.kind.options)
    troubles.set({ kind }, present.filter((one) => one.kind === kind).length);
  gauge("lapwing_held", "1 while a restored or copied installation calls nothing outside.").set(
    (await deps.hold.current()) ? 1 : 0,
  );

  const now = deps.clock.now();
  const upkeepAt = (await lastUpkeepAt(deps)) ?? now;
  gauge("lapwing_upkeep_age_seconds", "Since any process last looked for chores.").set((now - upkeepAt) / SECOND);
  gauge("lapwing_time_seconds", "This process's clock, as Unix time.").set(now / SECOND);
}
