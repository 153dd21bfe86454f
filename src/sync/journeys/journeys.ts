import { z } from "zod";
import { recordingIdOf } from "../../calendar/recording.ts";
import { CauseCodeField } from "../../jobs/outcome.ts";
import { type PendingJob, pendingJobs } from "../../jobs/queries.ts";
import { jobsThatRan, type PastRun, runsOf } from "../../jobs/runs.ts";
import { iso, isoOrNull } from "../../platform/clock.ts";
import type { Queries } from "../../platform/db/database.ts";
import { numberInCursor, type Page, type PageRequest, pageOf } from "../../platform/page.ts";
import { ENDINGS } from "../pipeline/pipeline.ts";

const Attempt = z.object({
  startedAt: z.iso.datetime(),
  endedAt: z.iso.datetime(),
  outcome: z.enum(["done", "wait", "failed", "rejected"]),
  note: z.string(),
  code: CauseCodeField,
  steps: z.array(z.object({ name: z.string(), at: z.iso.datetime() })),
});

export const Journey = z
  .object({
    id: z.string().describe("Also in the logs, and the id of its dead letter if it becomes one."),
    source: z.string(),
    sourceId: z.string(),
    activityId: z.string().nullable(),
    receivedAt: z.iso.datetime(),
    state: z.enum(["queued", "retrying", "waiting", "dead", "dropped", ...ENDINGS]),
    cause: z.string().nullable().describe("Why it is waiting or has stopped."),
    causeCode: CauseCodeField,
    resumesAt: z.iso.datetime().nullable(),
    attempts: z.array(Attempt),
  })
  .meta({ id: "Journey" });
export type Journey = z.infer<typeof Journey>;

/** What became of each notice for an athlete in the last 30 days, newest first, or of those about some items. */
export async function listJourneys(
  db: Queries,
  athleteId: string,
  { items, ...page }: PageRequest & { items?: { source: string; itemId: string }[] },
): Promise<Page<Journey>> {
  const before = page.cursor === undefined ? Number.MAX_SAFE_INTEGER : numberInCursor(page.cursor);
  const most = page.limit + 1;
  const filters = items?.map(({ source, itemId }) => ({ source, itemIds: [itemId] })) ?? [{ source: true as const }];

  // In this order, a job that finishes between the two reads is seen by both rather than by neither.
  const pending = filters.map((filter) => pendingJobs(db, { ...filter, groups: [athleteId], before }, most));
  const jobs = (await Promise.all(pending)).flat();
  const ran = await jobsThatRan(db, athleteId, { before, most, items });
  const notices = [...new Map([...ran, ...jobs].map((notice) => [notice.id, notice])).values()]
    .sort((a, b) => b.id - a.id)
    .slice(0, most)
    .map(({ id, createdAt, ...item }) => {
      const [source, sourceId] = [item.source ?? "", item.itemId ?? ""];
      return { id, createdAt, source, sourceId, recordingId: recordingIdOf(athleteId, source, sourceId) };
    });
  if (notices.length === 0) return { items: [], nextCursor: null };

  const runs = await runsOf(
    db,
    athleteId,
    notices.map(({ id }) => id),
  );
  const placed = await db
    .selectFrom("recordings")
    .select(["id", "activityId"])
    .where(
      "id",
      "in",
      notices.map((notice) => notice.recordingId),
    )
    .execute();

  return pageOf(notices, page, {
    cursor: (notice) => notice.id,
    item({ id, source, sourceId, recordingId, createdAt }) {
      const attempts = runs.filter((run) => run.jobId === id).map(attemptOf);
      const activityId = placed.find((recording) => recording.id === recordingId)?.activityId ?? null;
      const progress = progressOf(
        jobs.find((job) => job.id === id),
        attempts.at(-1),
      );
      return { id: String(id), source, sourceId, activityId, receivedAt: iso(createdAt), ...progress, attempts };
    },
  });
}

type Attempt = z.infer<typeof Attempt>;

function attemptOf({ startedAt, endedAt, outcome, note, code, steps }: PastRun): Attempt {
  const timed = steps.map(({ name, at }) => ({ name, at: iso(at) }));
  return { startedAt: iso(startedAt), endedAt: iso(endedAt), outcome, note, code, steps: timed };
}

function progressOf(
  job: PendingJob | undefined,
  last: Attempt | undefined,
): Pick<Journey, "state" | "cause" | "causeCode" | "resumesAt"> {
  if (!job || last?.outcome === "done") {
    const ending = ENDINGS.find((name) => name === last?.note);
    return {
      state: ending ?? "dropped",
      cause: ending ? null : (last?.note ?? null),
      causeCode: last?.code ?? null,
      resumesAt: null,
    };
  }
  const whileQueued = last === undefined ? "queued" : last.outcome === "wait" ? "waiting" : "retrying";
  const state = ({ queued: whileQueued, parked: "waiting", dead: "dead" } as const)[job.state];
  return { state, cause: job.cause, causeCode: job.causeCode, resumesAt: isoOrNull(job.dueAt) };
}
