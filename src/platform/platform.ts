import type { Logger } from "pino";
import type { Blobs } from "./blobs/blobs.ts";
import type { Bus } from "./bus/bus.ts";
import type { Cipher } from "./cipher.ts";
import type { Clock } from "./clock.ts";
import type { Counters } from "./counters.ts";
import type { Database } from "./db/database.ts";
import type { UpgradeCopy } from "./db/upgrade-copy.ts";
import type { Hold } from "./hold.ts";
import type { Queue } from "./queue/queue.ts";
import type { Threads } from "./threads.ts";

/** Everything that touches the world, so that a test or another deployment can swap any of it. */
export interface Platform {
  db: Database;
  queue: Queue;
  blobs: Blobs;
  threads: Threads;
  bus: Bus;
  clock: Clock;
  cipher: Cipher;
  counters: Counters;
  hold: Hold;
  upgradeCopy: UpgradeCopy;
  log: Logger;
  /** In [0, 1). For jitter, never for secrets. */
  random(): number;
  newId(): string;
}
