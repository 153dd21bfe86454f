import type { Writable } from "node:stream";
import { ACCESS_TOPIC, type Viewer } from "../accounts/access.ts";
import { audienceOf } from "../accounts/audience.ts";
import { type LoggedEvent, opened } from "../events/log.ts";
import type { Tail } from "../events/tail.ts";
import { SECOND } from "../platform/clock.ts";
import { startLoop } from "../platform/loop.ts";
import { eventFilter } from "../recovery/sight.ts";
import type { HttpDeps } from "./deps.ts";

const HEARTBEAT_MS = 15 * SECOND;
/** A reader this far behind is cut off. It loses nothing, since it resumes from the log. */
const MOST_UNSENT_BYTES = 1024 * 1024;

/** It has no id, since it is not in the log: whoever connects reads everything anyway. */
const REFRESH = 'event: stream.refresh\ndata: {"type":"stream.refresh"}\n\n';

export interface Reader {
  viewer: Viewer;
  out: Writable;
  /** It has been sent all that it may see up to this position. */
  reached: number;
  /** The viewer's count of refreshes, as far as it has been told. */
  refreshes: number;
}

/** Hands the tail's batches to every reader in this process that has caught up. */
export interface LiveFeed {
  /** A reader that has reached this position may be added, in the same turn, and will miss nothing. */
  position(): number;
  readers: Set<Reader>;
}

const feeds = new WeakMap<Tail, LiveFeed>();

export function liveFeedOf(deps: HttpDeps): LiveFeed {
  const feed = feeds.get(deps.tail) ?? startLiveFeed(deps);
  feeds.set(deps.tail, feed);
  return feed;
}

function startLiveFeed(deps: HttpDeps): LiveFeed {
  const readers = new Set<Reader>();
  const batches: LoggedEvent[][] = [];
  let position = deps.tail.position();
  let heartbeatAt = deps.clock.now() + HEARTBEAT_MS;

  // With no events, a pass only checks access: a command in another process may have no bus to tell of a revocation.
  const loop = startLoop(deps, { name: "live feed", everyMs: SECOND }, async () => {
    const events = batches.splice(0).flat();
    position = events.at(-1)?.position ?? position;
    const current = [...readers];
    await deliver(deps, current, events).catch((error: unknown) => {
      // Going on would leave a gap.
      for (const { out } of current) out.destroy();
      throw error;
    });
    if (deps.clock.now() < heartbeatAt) return;
    heartbeatAt = deps.clock.now() + HEARTBEAT_MS;
    for (const reader of current) heartbeat(reader);
  });

  const subscriptions = [
    deps.bus.subscribe(ACCESS_TOPIC, loop.wake),
    deps.tail.listen((events) => {
      batches.push(events);
      loop.wake();
    }),
  ];
  deps.tail.stopped.addEventListener("abort", () => {
    for (const unsubscribe of subscriptions) unsubscribe();
    void loop.stop();
  });
  return { position: () => position, readers };
}

/** Sends each reader its share of these events, by its access at this moment. Each event is serialized once. */
export async function deliver({ db, clock }: HttpDeps, readers: Reader[], events: LoggedEvent[]): Promise<void> {
  if (readers.length === 0) return;
  const audience = await audienceOf(
    db,
    readers.map((reader) => reader.viewer),
    events.map((event) => event.athleteId),
  );
  const mayHear = await eventFilter(db, events);
  const frames: string[] = [];
  for (const reader of readers) {
    if (!audience.admits(reader.viewer) || (reader.viewer.expiresAt ?? Number.POSITIVE_INFINITY) <= clock.now()) {
      reader.out.destroy();
      continue;
    }
    const seen = audience.seenBy(reader.viewer);
    const refreshes = audience.refreshesOf(reader.viewer);
    let text = refreshes > reader.refreshes ? REFRESH : "";
    reader.refreshes = Math.max(reader.refreshes, refreshes);
    const isKey = reader.viewer.kind === "key";
    for (const [index, event] of seen.size > 0 || isKey ? events.entries() : []) {
      // No one sees an athlete who has gone. People learn of it from a refresh.
      const isTheirs = event.type === "athlete.deleted" ? isKey : seen.has(event.athleteId);
      if (event.position <= reader.reached || !isTheirs || !mayHear(reader.viewer, event)) continue;
      frames[index] ??= frameOf(event);
      text += frames[index];
    }
    if (text) write(reader, text);
    reader.reached = Math.max(reader.reached, events.at(-1)?.position ?? 0);
  }
}

/** Its id moves the reader's place past others' events, so a quiet stream can still resume after those are pruned. */
export function heartbeat(reader: Reader): void {
  write(reader, `: heartbeat\nid: ${reader.reached}\n\n`);
}

function write({ out }: Reader, text: string): void {
  if (out.writableLength > MOST_UNSENT_BYTES) out.destroy();
  else if (!out.destroyed) out.write(text);
}

function frameOf(event: LoggedEvent): string {
  const { position, type, athleteId, externalId, time, data: own } = opened(event);
  const data = JSON.stringify({ ...own, id: String(position), type, athleteId, externalId, time });
  return `id: ${position}\nevent: ${type}\ndata: ${data}\n\n`;
}
