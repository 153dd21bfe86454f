import { setImmediate } from "node:timers/promises";

const TURN_MS = 4;

let lastInLine: Promise<void> = Promise.resolve();

/** Long work goes on one piece to each turn of the event loop, so a webhook waits for one however many there are. */
export function takeTurn(): Promise<void> {
  lastInLine = lastInLine.then(() => setImmediate());
  return lastInLine;
}

/** Awaited between steps of long work. It lets the event loop run only once the work has held it for a turn. */
export type Breathe = () => Promise<void>;

export function startBreathing(): Breathe {
  let since = performance.now();
  return async () => {
    if (performance.now() - since < TURN_MS) return;
    await takeTurn();
    since = performance.now();
  };
}
