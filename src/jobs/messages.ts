import { batched } from "../platform/batch.ts";
import { SECOND } from "../platform/clock.ts";
import type { Tx } from "../platform/db/database.ts";
import type { QueueMessage, Received } from "../platform/queue/queue.ts";
import { type ClaimedJob, claimFirstJobs } from "./claim.ts";
import { queuedJobId } from "./groups.ts";
import type { JobDeps } from "./job.ts";
import type { Runner } from "./runner.ts";

/** When to look again if another worker has the group, or the database gave no answer. */
const LOOK_AGAIN_MS = 5 * SECOND;

type Turn = { is: "finished" } | { is: "later"; inMs: number } | { is: "claimed"; job: ClaimedJob };

/** What is left of one group's messages. They must come again, in order, after `inS` seconds. */
export interface Unfinished {
  messages: Received[];
  inS: number;
}

/**
 * A message means "run this group's jobs up to this id". The database says which job is next and whether it may
 * run, so a message that is repeated, early, stale or out of order changes nothing, and a later one makes up for
 * one that was lost. The function returned takes the messages of one group, and never rejects.
 */
export function messageFollower(
  deps: JobDeps,
  runner: Runner,
  mayStart: () => boolean,
): (group: Received[]) => Promise<Unfinished> {
  const claimTurn = batched((messages: QueueMessage[]) => deps.db.transact((tx) => claimTurns(deps, tx, messages)));

  async function follow(message: Received): Promise<Turn> {
    while (mayStart()) {
      const turn = await claimTurn(message);
      if (turn.is !== "claimed") return turn;
      const outcome = await runner.run(turn.job);
      if (outcome?.is === "done" && turn.job.id === message.jobId) return { is: "finished" };
    }
    return { is: "later", inMs: 0 };
  }

  return async (group) => {
    for (const [index, message] of group.entries()) {
      const turn = await follow(message).catch((error: unknown): Turn => {
        deps.log.error({ err: error }, "A job could not be claimed. Its message will come again.");
        return { is: "later", inMs: LOOK_AGAIN_MS };
      });
      if (turn.is === "later") return { messages: group.slice(index), inS: turn.inMs / SECOND };
    }
    return { messages: [], inS: 0 };
  };
}

export function byGroup(messages: Received[]): Received[][] {
  const keys = new Set(messages.map((message) => message.groupKey));
  return [...keys].map((key) => messages.filter((message) => message.groupKey === key));
}

async function claimTurns(deps: JobDeps, tx: Tx, messages: QueueMessage[]): Promise<Turn[]> {
  const named = messages.map((message) => message.groupKey);
  const locked = await tx
    .selectFrom("jobGroups")
    .select("key")
    .where("key", "in", named)
    .orderBy("key")
    .forUpdate()
    .execute();
  if (locked.length === 0) return messages.map(() => ({ is: "finished" }));

  // A statement of its own, since one that waited for a lock would see the jobs as they were before the wait.
  const rows = await tx
    .selectFrom("jobGroups")
    .select((eb) => ["key", "readyAt", "fence", queuedJobId(eb, "first").as("firstId")])
    .where(
      "key",
      "in",
      locked.map(({ key }) => key),
    )
    .execute();
  const now = deps.clock.now();
  const groups = new Map(rows.map((group) => [group.key, group]));
  const wanted = messages.map(({ groupKey, jobId }) => {
    const group = groups.get(groupKey);
    return group && (group.firstId ?? 0) <= jobId ? group : undefined;
  });

  const ready = new Set(wanted.flatMap((group) => (group && group.readyAt <= now ? group.key : [])));
  const claimed = new Map((await claimFirstJobs(deps, tx, [...ready])).map((job) => [job.groupKey, job]));
  return wanted.map((group) => {
    if (!group || group.firstId === null) return { is: "finished" };
    const job = claimed.get(group.key);
    claimed.delete(group.key);
    if (job) return { is: "claimed", job };
    const inMs = group.readyAt - now;
    return { is: "later", inMs: group.fence === null ? inMs : Math.min(inMs, LOOK_AGAIN_MS) };
  });
}
