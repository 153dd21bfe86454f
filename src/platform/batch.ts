import { setImmediate as nextTurn } from "node:timers/promises";
import { mayHaveCommitted } from "./db/database.ts";

interface Waiting<Item, Result> {
  item: Item;
  resolve(result: Result): void;
  reject(error: unknown): void;
}

const MOST_AT_ONCE = 500;

/**
 * Gathers the calls of one event-loop turn, and those made while a flush is under way, into one `flush`, which
 * returns a result for each item. If a flush is rolled back, each item is tried alone: a bad one fails only itself.
 * A flush that outlasts `patienceMs` is left to end by itself, and the next begins.
 */
export function batched<Item, Result>(
  flush: (items: Item[]) => Promise<Result[]>,
  { most = MOST_AT_ONCE, patienceMs }: { most?: number; patienceMs?: number | undefined } = {},
): (item: Item) => Promise<Result> {
  const waiting: Waiting<Item, Result>[] = [];
  let draining = false;

  async function settle(batch: Waiting<Item, Result>[]): Promise<void> {
    try {
      const results = await flush(batch.map(({ item }) => item));
      for (const [index, result] of results.entries()) batch[index]?.resolve(result);
    } catch (error) {
      if (batch.length === 1 || mayHaveCommitted(error)) for (const one of batch) one.reject(error);
      else await Promise.all(batch.map((one) => settle([one])));
    }
  }

  async function drain(): Promise<void> {
    draining = true;
    while (waiting.length > 0) {
      await nextTurn();
      await new Promise((moveOn) => {
        const impatience = patienceMs && setTimeout(moveOn, patienceMs);
        void settle(waiting.splice(0, most)).then(() => moveOn(clearTimeout(impatience)));
      });
    }
    draining = false;
  }

  return (item) =>
    new Promise((resolve, reject) => {
      waiting.push({ item, resolve, reject });
      if (!draining) void drain();
    });
}

/** By default, slices that keep one statement under both engines' limits on bound values. */
export function* chunks<Item>(items: readonly Item[], size = MOST_AT_ONCE): Generator<Item[]> {
  for (let start = 0; start < items.length; start += size) yield items.slice(start, start + size);
}
