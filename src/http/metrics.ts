import { Counter, collectDefaultMetrics, Gauge, Registry } from "prom-client";
import { laneStatuses } from "../jobs/status.ts";
import { SECOND } from "../platform/clock.ts";
import type { Platform } from "../platform/platform.ts";
import { stopLatencies } from "../sync/journeys/latency.ts";

let processRegistry: Registry | undefined;

/** Watching the process has a cost, so it begins with the first scrape. */
function processMetrics(): Registry {
  if (!processRegistry) {
    processRegistry = new Registry();
    collectDefaultMetrics({ register: processRegistry });
  }
  return processRegistry;
}

/** Prometheus text. The `lapwing_` series come from the database, so any one process reports for them all. */
export async function metricsText(deps: Platform): Promise<string> {
  const registry = new Registry();
  const gauge = (name: string, help: string, ...labelNames: string[]): Gauge =>
    new Gauge({ name, help, labelNames, registers: [registry] });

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

  const counts = new Counter({
    name: "lapwing_counted_total",
    help: "Notices, refusals, ignored events and duplicates.",
    labelNames: ["what", "of"],
    registers: [registry],
  });
  for (const { name, label, value } of await deps.counters.totals()) counts.inc({ what: name, of: label }, value);

  return Registry.merge([registry, processMetrics()]).metrics();
}
