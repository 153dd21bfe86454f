import type { Selectable } from "kysely";
import { z } from "zod";
import { recordingIdOf } from "../../calendar/recording.ts";
import { groupKeyOf } from "../../jobs/job.ts";
import type { Step } from "../../jobs/run.ts";
import { iso, isoOrNull } from "../../platform/clock.ts";
import type { Queries } from "../../platform/db/database.ts";
import type { Tables } from "../../platform/db/schema/tables.ts";
import { numberInCursor, type Page, type PageRequest, pageOf } from "../../platform/page.ts";
import { LANES } from "../../platform/queue/lanes.ts";
import { ENDINGS } from "../pipeline/pipeline.ts";

const Attempt = z.object({
  startedAt: z.iso.datetime(),
  endedAt: z.iso.datetime(),
  outcome: z.enum(["done", "wait", "failed", "rejected"]),
  note: z.string(),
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
    resumesAt: z.iso.datetime().nullable(),
    attempts: z.array(Attempt),
  })
  .meta({ id: "Journey" });
export type Journey = z.infer<typeof Journey>;

/** What became of each notice for an athlete in the last 30 days, newest first, or of those about some subjects. */
export async function listJourneys(
  db: Queries,
  athleteId: string,
  { subjects, ...page }: PageRequest & { subjects?: string[] },
): Promise<Page<Journey>> {
  const before = page.cursor === undefined ? Number.MAX_SAFE_INTEGER : numberInCursor(page.cursor);
  let unfinished = db
    .selectFrom("jobs")
    .select(["id", "subject", "createdAt", "state", "cause", "dueAt"])
    .where(
      "groupKey",
      "in",
      LANES.map((lane) => groupKeyOf(lane, athleteId)),
    )
    .where("subject", "is not", null)
    .where("id", "<", before)
    .$narrowType<{ subject: string }>();
  let begun = db
    .selectFrom("jobRuns")
    .select(["jobId as id", "subject", "createdAt"])
    .distinct()
    .where("athleteId", "=", athleteId)
    .where("jobId", "<", before);
  if (subjects)
    [unfinished, begun] = [unfinished.where("subject", "in", subjects), begun.where("subject", "in", subjects)];

  // In this order, a job that finishes between the two reads is seen by both rather than by neither.
  const jobs = await unfinished
    .orderBy("id", "desc")
    .limit(page.limit + 1)
    .execute();
  const ran = await begun
    .orderBy("jobId", "desc")
    .limit(page.limit + 1)
    .execute();
  const notices = [...new Map([...ran, ...jobs].map((notice) => [notice.id, notice])).values()]
    .sort((a, b) => b.id - a.id)
    .slice(0, page.limit + 1)
    .map((notice) => {
      const [source = "", ...rest] = notice.subject.split(":");
      return {
        ...notice,
        source,
        sourceId: rest.join(":"),
        recordingId: recordingIdOf(athleteId, source, rest.join(":")),
      };
    });
  if (notices.length === 0) return { items: [], nextCursor: null };

  const runs = await db
    .selectFrom("jobRuns")
    .selectAll()
    .where("athleteId", "=", athleteId)
    .where(
      "jobId",
      "in",
      notices.map((notice) => notice.id),
    )
    .orderBy("id")
    .execute();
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
      const standing = standingOf(
        jobs.find((job) => job.id === id),
        attempts.at(-1),
      );
      return { id: String(id), source, sourceId, activityId, receivedAt: iso(createdAt), ...standing, attempts };
    },
  });
}

type Attempt = z.infer<typeof Attempt>;

function attemptOf({ startedAt, endedAt, outcome, note, steps }: Selectable<Tables["jobRuns"]>): Attempt {
  const timed = (JSON.parse(steps) as Step[]).map(({ name, at }) => ({ name, at: iso(at) }));
  return { startedAt: iso(startedAt), endedAt: iso(endedAt), outcome, note, steps: timed };
}

function standingOf(
  job: Pick<Tables["jobs"], "state" | "cause" | "dueAt"> | undefined,
  last: Attempt | undefined,
): Pick<Journey, "state" | "cause" | "resumesAt"> {
  if (!job || last?.outcome === "done") {
    const ending = ENDINGS.find((name) => name === last?.note);
    return { state: ending ?? "dropped", cause: ending ? null : (last?.note ?? null), resumesAt: null };
  }
  const inLine = last === undefined ? "queued" : last.outcome === "wait" ? "waiting" : "retrying";
  const state = ({ queued: inLine, parked: "waiting", dead: "dead" } as const)[job.state];
  return { state, cause: job.cause, resumesAt: isoOrNull(job.dueAt) };
}
