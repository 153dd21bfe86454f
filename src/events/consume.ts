import { SECOND } from "../platform/clock.ts";
import type { Tx } from "../platform/db/database.ts";
import { prepared } from "../platform/db/prepared.ts";
import { type Loop, startLoop } from "../platform/loop.ts";
import type { Platform } from "../platform/platform.ts";
import { eventsAfter, type LoggedEvent, moveCursor } from "./log.ts";
import type { Tail } from "./tail.ts";

const AT_ONCE = 200;

const lockCursor = prepared((db, { name }: { name: string }) =>
  db
    .insertInto("eventCursors")
    .values({ name, position: 0 })
    // Writing the row locks it.
    .onConflict((row) => row.column("name").doUpdateSet({ name }))
    .returning("position"),
);

/** Sees every event exactly once, in order, however many processes run: its place moves in the same transaction. */
export interface Consumer {
  name: string;
  consume(tx: Tx, events: LoggedEvent[]): Promise<void>;
}

export function startConsumer(deps: Platform, tail: Tail, { name, consume }: Consumer): Loop {
  let reached = -1;

  async function takeSome(tx: Tx, known: number): Promise<number> {
    const [cursor] = await lockCursor(tx, { name });
    const events = await eventsAfter(tx, cursor?.position ?? 0, AT_ONCE);
    const position = events.at(-1)?.position;
    if (position === undefined) return known;
    await consume(tx, events);
    tx.send(moveCursor({ name, position }));
    return position;
  }

  const loop = startLoop(deps, { name: `${name} reader`, everyMs: SECOND }, async () => {
    const known = tail.position();
    while (reached < known) reached = await deps.db.transact((tx) => takeSome(tx, known));
  });
  const unsubscribe = tail.listen(loop.wake);
  return { ...loop, stop: () => loop.stop().finally(unsubscribe) };
}
