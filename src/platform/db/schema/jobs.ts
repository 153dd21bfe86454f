import type { Generated } from "kysely";
import type { Lane } from "../../queue/queue.ts";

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
    payload: string;
    state: "queued" | "parked" | "dead";
    /** Counted when the job is claimed, so that a killed worker costs one too. */
    attempts: Generated<number>;
    createdAt: number;
    /** When it last joined the queue. */
    queuedAt: number;
    /** When a parked job, or a dead letter that replays by itself, joins it again. */
    dueAt: number | null;
    /** Names what a parked job waits for, so that it can be woken early. */
    parkedOn: string | null;
    /** Why it last waited or failed. */
    cause: string | null;
    /** When it first became a dead letter. Replaying by itself does not move this. */
    diedAt: number | null;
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
    createdAt: number;
    startedAt: number;
    endedAt: number;
    outcome: "done" | "wait" | "failed" | "rejected";
    note: string;
    /** JSON list of named instants. */
    steps: string;
  };
  chores: { name: string; dueAt: number };
  counters: { name: string; label: string; value: number };
}

/**
 * `jobs_in_order` and `job_groups_ready` hold every row: their conditions keep them for queries that name their first
 * column. A plan made while the queue is empty could otherwise pick one to find a later column, by reading all of it.
 */
export const JOB_SCHEMA = `
create table jobs (
  id SERIAL_KEY,
  kind text not null,
  lane text not null,
  group_key text not null,
  athlete_id text references athletes on delete cascade,
  subject text,
  payload text not null,
  state text not null,
  attempts integer not null default 0,
  created_at bigint not null,
  queued_at bigint not null,
  due_at bigint,
  parked_on text,
  cause text,
  died_at bigint
);
create index jobs_in_order on jobs (group_key, state, id) where group_key is not null;
create index jobs_due on jobs (due_at) where due_at is not null;
create index jobs_parked on jobs (parked_on) where parked_on is not null;
create index jobs_dead on jobs (id) where died_at is not null;

create table job_groups (
  key text primary key,
  lane text not null,
  athlete_id text references athletes on delete cascade,
  ready_at bigint not null,
  fence text,
  resent_at bigint
);
create index job_groups_ready on job_groups (lane, ready_at) where lane is not null;

create table queue_keys (
  key text primary key,
  expires_at bigint not null
);

create table job_runs (
  id SERIAL_KEY,
  job_id bigint not null,
  lane text not null,
  athlete_id text references athletes on delete cascade,
  subject text not null,
  created_at bigint not null,
  started_at bigint not null,
  ended_at bigint not null,
  outcome text not null,
  note text not null,
  steps text not null
);
create index job_runs_of_athlete on job_runs (athlete_id, job_id);

create table chores (
  name text primary key,
  due_at bigint not null
);

create table counters (
  name text not null,
  label text not null,
  value bigint not null,
  primary key (name, label)
);
`;
