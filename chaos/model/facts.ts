// The model imports nothing from outside this folder. It is given what happened in the world (`Truth`) and what the
// installation shows afterwards (`Shown`), and says where they disagree.

import type { Reach } from "./reach.ts";

/** What one source holds of one workout. */
export interface Copy {
  source: string;
  id: string;
  reach: Reach;
  /** Of the file that the device wrote. */
  sha256: string;
  /** No attempt can ever decode the file. */
  unreadable: boolean;
  /** It was at the provider before the athlete connected. */
  history: boolean;
  /** It was sent to Lapwing's own API: as a file, by an app, or by hand. */
  uploaded: boolean;
  /** Only its totals were sent. */
  fileless?: true;
  /** When each webhook that named it was answered with 200. */
  acknowledgedAt: number[];
  /** Where the summary and the file are announced apart, those whose webhook got a 200. */
  acknowledgedParts: Set<"summary" | "file">;
  /** How often the provider has begun to send its file. */
  served: number;
  /** A download was spoilt on its way, or its worker met a mishap while it held the bytes. */
  downloadLost: boolean;
  /** Its first name at the provider, then each that the athlete gave it there. */
  names: string[];
  /** Places in `names`: the latest that reached Lapwing, and the latest that it acknowledged. */
  nameSent: number;
  nameAcknowledged: number;
  /** Two of its versions came in a way that leaves their order unknown: see `ordersEditsBy`. */
  editsCrossed: boolean;
  deleted: false | "unacknowledged" | "acknowledged";
}

/** One real workout, which overlaps no other of its athlete's. */
export interface Workout {
  /** Shared with the same workout of the athlete's twin, to whom the same things are sent in another order. */
  key: string;
  startTime: number;
  copies: Copy[];
  /** Set when two of the copies are halves, which only this third one joins. */
  bridge?: Copy;
  /** It was done and announced while Lapwing was switched off. */
  whileOff?: true;
  /** What a person did in Lapwing, in order, and to which of the copies. */
  edits: { copies: Copy[]; name?: string; deleted?: true }[];
}

export interface Athlete {
  id: string;
  workouts: Workout[];
  ftp: { from: string; watts: number }[];
}

export interface Truth {
  athletes: Athlete[];
  /** Set if the installation was off for days. */
  switchedOnAt?: number;
  /** Writes that were sent twice, each with its two replies. */
  repeats: { method: string; path: string; first: unknown; again: unknown }[];
  /** What the last release left, if the run began on it. */
  beforeUpgrade?: { activities: Activity[]; queuedJobs: number[] };
}

export interface Recording {
  source: string;
  sourceId: string;
  activeS: number | null;
  originals: { sha256: string }[];
  damaged: boolean;
}

export interface Activity {
  id: string;
  name: string | null;
  localDate: string;
  load: number | null;
  legs: { activeS: number | null; weightedPowerW: number | null; load: number | null; loadMethod: string | null }[];
  recordings: Recording[];
}

export interface Day {
  date: string;
  load: number | null;
  fitness: number | null;
  fatigue: number | null;
}

interface UnknownDays {
  from: string | null;
  to: string | null;
  reason: string;
}

export interface Event {
  position: number;
  type: string;
  athleteId: string;
  activityId: string;
  activity?: Activity;
}

/** One attempt in a journey. An attempt whose worker was killed leaves none. */
export interface Run {
  jobId: number;
  athleteId: string;
  lane: string;
  subject: string;
  createdAt: number;
  startedAt: number;
  endedAt: number;
  outcome: "done" | "wait" | "failed" | "rejected";
}

export interface DeadLetter {
  id: string;
  athleteId: string | null;
  subject: string | null;
  attempts: number;
  cause: string;
}

export interface Shown {
  calendars: Map<string, { activities: Activity[]; days: Day[]; unknown: UnknownDays[] }>;
  /** Of activities, as a reader who always resumes from the last position got them. */
  events: Event[];
  /** Of activities, as a receiver of outgoing webhooks took them. Unset if there was none. */
  received?: Event[];
  /** How many different versions of the rules the stored recordings were worked out by. */
  ruleVersions: number;
  /** In the order that they ended. */
  runs: Run[];
  deadLetters: DeadLetter[];
  /** How often each job was seen to become a dead letter. */
  deaths: Map<number, number>;
  /** The ids of journeys that had no job: workouts that an import stored itself. */
  unqueued: Set<number>;
  /** Jobs that are neither done nor dead letters. */
  unfinished: string[];
  /** Every file, by athlete, source and SHA-256, with spaces between. A late one was written by a worker that had stalled. */
  archived: Map<string, "inTime" | "late">;
}

/** Yields a sentence for each breach. */
export type Check = (truth: Truth, shown: Shown) => Iterable<string>;

export function nameOf(copy: { source: string; id: string }): string {
  return `${copy.source}:${copy.id}`;
}

export function groupBy<Item, Key>(items: Iterable<Item>, keyOf: (item: Item) => Key): Map<Key, Item[]> {
  const groups = new Map<Key, Item[]>();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.get(key)?.push(item)) groups.set(key, [item]);
  }
  return groups;
}
