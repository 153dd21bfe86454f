import type { Generated } from "kysely";
import type { Lane } from "../../queue/lanes.ts";

export interface JobTables {
  jobs: {
    /** Drawn while the group's row is locked, so within a group it is the order of commit. */
    id: Generated<number>;
    kind: string;
    lane: Lane;
    groupKey: string;
    athleteId: string | null;
    /** What the job is about, such as `polar:k3Jd`. Only a job with a subject leaves a record of its runs. */
    subject: string | null;
    source: string | null;
    /** What else it is about, in the words of whoever queued it. */
    key: string | null;
    /** Of the payload's shape. */
    version: number;
    payload: string;
    state: "queued" | "parked" | "dead";
    /** Counted when the job is claimed, so that a killed worker costs one too. */
    attempts: Generated<number>;
    createdAt: number;
    /** When it last joined the queue, or was set aside. */
    queuedAt: number;
    /** When a parked job, or a dead letter that replays by itself, joins it again. */
    dueAt: number | null;
    /** Names what a parked job waits for, so that it can be woken early. */
    parkedOn: string | null;
    /** Why it last waited or failed. */
    cause: string | null;
    causeCode: string | null;
    /** When it first became a dead letter. Replaying by itself does not move this. */
    diedAt: number | null;
    /** The sum of its waits for a replay. Unlike the time since `diedAt`, no wrong clock and no downtime adds to it. */
    backoffMs: Generated<number>;
  };
  /** One row for each group that has queued jobs, so that a claim never searches a backlog. */
  jobGroups: {
    key: string;
    lane: Lane;
    athleteId: string | null;
    /** The end of the lease while `fence` is set, and otherwise the end of any backoff. */
    readyAt: number;
    fence: string | null;
    /** When a broker was last reminded of it. */
    resentAt: number | null;
  };
  queueKeys: { key: string; expiresAt: number };
  jobRuns: {
    id: Generated<number>;
    jobId: number;
    lane: Lane;
    athleteId: string | null;
    subject: string;
    source: string;
    createdAt: number;
    startedAt: number;
    endedAt: number;
    outcome: "done" | "wait" | "failed" | "rejected";
    note: string;
    code: string | null;
    /** JSON list of named instants. */
    steps: string;
  };
  chores: { name: string; dueAt: number };
  /** One row, from which `trustedNow` tells whether the clock can be believed. */
  clockWatch: { one: 1; seenAt: number; trustedAt: number; doubtedFrom: number | null };
  troubles: { kind: "fileStore" | "chore" | "clock" | "mail"; about: string; since: number; note: string };
  counters: { name: string; label: string; value: number };
}
