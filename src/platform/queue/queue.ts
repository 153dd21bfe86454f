import type { Tx } from "../db/database.ts";
import type { Lane } from "./lanes.ts";

export interface QueueMessage {
  jobId: number;
  lane: Lane;
  /** Jobs of one group run one at a time, in order. */
  groupKey: string;
}

/** Jobs live in the database. A queue only tells workers that there is something to claim. */
export interface Queue {
  /** Sends once `tx` has committed. A message may be lost or repeated without harm. */
  dispatch(tx: Tx, messages: QueueMessage[]): void;
}

export interface Received extends QueueMessage {
  receipt: string;
}

/** A queue outside the database. While a message is hidden, the broker hands out no other of its group. */
export interface Broker extends Queue {
  /** Resolves once everything dispatched so far has been sent or given up on. */
  flush(): Promise<void>;
  /** Waits a while for messages, and hides them from others. Several may be of one group, in order. */
  receive(lane: Lane, options: { most: number; hiddenS: number; signal: AbortSignal }): Promise<Received[]>;
  /** For a message that something else received. One that is not ours names no job. */
  read(lane: Lane, receipt: string, body: string): Received;
  /** Neither this nor `postpone` rejects: at worst the message comes again. */
  finish(message: Received): Promise<void>;
  postpone(message: Received, seconds: number): Promise<void>;
  /** A sentence for each queue that these settings cannot use. An outage is not among them. */
  problems(): Promise<string[]>;
  close(): void;
}
