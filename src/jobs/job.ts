import type { Logger } from "pino";
import type { Platform } from "../platform/platform.ts";
import type { Lane } from "../platform/queue/lanes.ts";
import type { Outcome } from "./outcome.ts";

interface JobSettings {
  /** The waits between attempts, so there is one more attempt than there are waits. */
  retryDelaysS: number[];
  leaseS: number;
}

export type JobDeps = Platform & { settings: JobSettings };

export interface NewJob {
  kind: string;
  payload: unknown;
  athleteId: string | null;
  lane: Lane;
  /** Jobs of one group in one lane run one at a time, in order. It is the athlete, or else the kind, by default. */
  group?: string;
  /** What the job is about. A job with a subject leaves a record of each run, from which journeys are read. */
  subject?: string;
  /** A job is dropped if one with the same key was queued in the last five minutes. */
  queueKey?: string | undefined;
  /** Parks the job until this instant. */
  notBefore?: number;
}

/**
 * A kind is declared by the folder that asks for the work, and handled by whichever folder can do it. That is how
 * an effect travels upward through the layers.
 */
export interface JobKind<Payload> {
  name: string;
  job(payload: Payload, placement: Omit<NewJob, "kind" | "payload">): NewJob;
}

export function jobKind<Payload>(name: string): JobKind<Payload> {
  return { name, job: (payload, placement) => ({ kind: name, payload, ...placement }) };
}

/** The right to run a group's first job. Whoever takes over an expired lease gets a different fence. */
export interface Lease {
  groupKey: string;
  fence: string;
}

export interface Job<Payload> {
  id: number;
  payload: Payload;
  /** Failing now makes a dead letter. */
  lastAttempt: boolean;
  lease: Lease;
  /** Carries the job's id, which is also its journey's. */
  log: Logger;
  /** Notes that a step of the journey is complete. */
  step(name: string): void;
}

export interface Handler {
  kind: string;
  run(job: Job<unknown>): Promise<Outcome>;
}

/** A job may run more than once, so `run` must be safe to repeat. */
export function handle<Payload>(kind: JobKind<Payload>, run: (job: Job<Payload>) => Promise<Outcome>): Handler {
  // Only `kind.job` writes payloads under this name.
  return { kind: kind.name, run: (job) => run(job as Job<Payload>) };
}

export function groupKeyOf(lane: Lane, group: string): string {
  return `${lane}:${group}`;
}
