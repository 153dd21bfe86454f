import { z } from "zod";
import { DeadLetter, dismissDeadLetter, listDeadLetters, replayDeadLetter } from "../../jobs/dead-letters.ts";
import { confirmMove } from "../../jobs/move.ts";
import { LaneStatus, laneStatuses } from "../../jobs/status.ts";
import { currentEpoch } from "../../platform/installation.ts";
import { listTroubles, Trouble } from "../../platform/troubles.ts";
import { StopLatency, stopLatencies } from "../../sync/journeys/latency.ts";
import { withoutSleeper } from "../../sync/nights/announced.ts";
import { UpgradeProgress, upgradeProgress } from "../../sync/upgrade-workouts.ts";
import { sendMetrics } from "../health.ts";
import { listOf, PageQuery, route } from "../route.ts";

const Status = z
  .object({
    held: z
      .object({ restoredFrom: z.string().nullable().describe("The original's address, if it is known.") })
      .nullable()
      .describe("Set while a restored or copied installation calls nothing outside, until its move is confirmed."),
    epoch: z.string().describe("Changes when a backup is restored, or a copy is served elsewhere."),
    lanes: z.array(LaneStatus),
    troubles: z.array(Trouble).describe("What is wrong with the installation itself just now."),
    reprocessing: UpgradeProgress,
    latency: z.array(StopLatency),
    counts: z
      .array(z.object({ name: z.string(), label: z.string(), value: z.int() }))
      .describe(
        "Since installation: `notices`, `refused` and `held` by provider, `ignored` by type, `duplicates` by gate.",
      ),
  })
  .meta({ id: "Status" });

export const operationRoutes = [
  route({
    method: "GET",
    path: "/v1/status",
    summary: "Read the queue's depth and age, the time to each stop, and running counts",
    access: "admin",
    reply: Status,
    handle: async ({ deps }) => ({
      held: await deps.hold.current(),
      epoch: (await currentEpoch(deps.db)).epoch,
      lanes: await laneStatuses(deps),
      troubles: await listTroubles(deps.db),
      reprocessing: await upgradeProgress(deps.db),
      latency: await stopLatencies(deps.db),
      counts: await deps.counters.totals(),
    }),
  }),
  route({
    method: "POST",
    path: "/v1/confirm-move",
    summary: "Say that a restored or copied installation replaces the original, which ends its hold",
    access: "admin",
    handle: ({ deps }) => confirmMove(deps),
  }),
  route({
    method: "GET",
    path: "/v1/metrics",
    summary: "Read the same, and the process's own figures, for Prometheus",
    access: "admin",
    sends: "text/plain",
    handle: ({ deps, response }) => sendMetrics(deps, response),
  }),
  route({
    method: "GET",
    path: "/v1/dead-letters",
    summary: "List the jobs that gave up, newest first",
    access: "admin",
    query: PageQuery,
    reply: listOf(DeadLetter),
    async handle({ deps, query }) {
      const page = await listDeadLetters(deps, query);
      return { ...page, items: page.items.map(withoutSleeper) };
    },
  }),
  route({
    method: "POST",
    path: "/v1/dead-letters/{id}/replay",
    summary: "Queue a dead letter again, with all its attempts",
    access: "admin",
    status: 202,
    handle: ({ deps, params }) => replayDeadLetter(deps, params.id),
  }),
  route({
    method: "DELETE",
    path: "/v1/dead-letters/{id}",
    summary: "Dismiss a dead letter, and give up its work",
    access: "admin",
    handle: ({ deps, params }) => dismissDeadLetter(deps, params.id),
  }),
];
