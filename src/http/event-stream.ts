import { once } from "node:events";
import type { Writable } from "node:stream";
import { setImmediate as nextTurn } from "node:timers/promises";
import type { Viewer } from "../accounts/access.ts";
import { audienceOf } from "../accounts/audience.ts";
import { canResumeFrom, missedEvents } from "../accounts/missed-events.ts";
import { lastPosition } from "../events/log.ts";
import { SECOND } from "../platform/clock.ts";
import type { HttpDeps } from "./deps.ts";
import { deliver, heartbeat, liveFeedOf, type Reader } from "./live-feed.ts";

const STALL_MS = 30 * SECOND;

/** Writes the events after `position` that the viewer may see, then each new one, until either side hangs up. */
export async function streamEvents(
  deps: HttpDeps,
  viewer: Viewer,
  position: number | undefined,
  out: Writable,
): Promise<void> {
  if (out.destroyed || deps.tail.stopped.aborted) return void out.destroy();
  const feed = liveFeedOf(deps);
  const reader: Reader = { viewer, out, reached: position ?? feed.position(), refreshes: 0 };
  const hangUp = (): void => void out.destroy();
  const closed = new Promise((resolve) => out.once("close", resolve));
  deps.tail.stopped.addEventListener("abort", hangUp);

  try {
    // Read before the first byte is sent, so that nothing can change between a page's own reading and this one.
    if (viewer.kind === "person") reader.refreshes = (await audienceOf(deps.db, [viewer], [])).refreshesOf(viewer);
    // This gives a reader that is cut off before its first event a place to resume from.
    heartbeat(reader);
    if (position !== undefined) await replaySome(deps, reader, feed.position());
    while (reader.reached < feed.position() && !out.destroyed) await replaySome(deps, reader, feed.position());
    feed.readers.add(reader);
  } catch (error) {
    if (!out.destroyed) deps.log.error({ err: error }, "An event stream could not catch up, and was closed.");
    hangUp();
  }

  await closed;
  feed.readers.delete(reader);
  deps.tail.stopped.removeEventListener("abort", hangUp);
}

/** Sends one page of the log, which was known to reach as far as `known` before it was read. */
async function replaySome(deps: HttpDeps, reader: Reader, known: number): Promise<void> {
  const events = await missedEvents(deps.db, reader.viewer, reader.reached);
  // Asked after the read, since pruning may run at any moment.
  if (!(await canResumeFrom(deps.db, reader.reached))) {
    reader.reached = await lastPosition(deps.db);
    const data = JSON.stringify({ id: String(reader.reached), type: "stream.reset" });
    reader.out.write(`id: ${reader.reached}\nevent: stream.reset\ndata: ${data}\n\n`);
    return;
  }
  await deliver(deps, [reader], events);
  if (events.length === 0) reader.reached = Math.max(reader.reached, known);
  await drained(deps, reader.out);
}

/** A replay goes at the reader's pace, unless it stops reading. */
async function drained({ clock }: HttpDeps, out: Writable): Promise<void> {
  // SQLite answers without yielding, so a long replay would otherwise hold up everything else.
  if (!out.writableNeedDrain || out.destroyed) return nextTurn();
  const over = new AbortController();
  const moved = await Promise.race([
    ...["drain", "close"].map((name) => once(out, name, { signal: over.signal })),
    clock.sleep(STALL_MS, over.signal),
  ]).finally(() => over.abort());
  if (!moved) out.destroy();
  await nextTurn();
}
