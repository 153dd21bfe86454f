import { batched } from "../batch.ts";
import type { Database, Tx, TxWork, Write } from "./database.ts";

/** Few enough to hold the event loop, and their owners' locks, for only some milliseconds. */
const MOST_SIDE_BY_SIDE = 64;

interface Owned {
  owner: string;
  work: TxWork<unknown>;
}

/** A batch that outlasts `patienceMs`, as when it waits for a locked row, holds up no later batch. */
export function sharedCommits(
  transact: Database["transact"],
  patienceMs?: number,
): Pick<Database, "transactFor" | "writeOnce"> {
  const sideBySide = batched((all: Owned[]) => transact((tx) => runSideBySide(tx, all)), {
    most: MOST_SIDE_BY_SIDE,
    patienceMs,
  });
  const inOneTrip = batched((all: Write[][]) => sendAll(transact, all), { patienceMs });

  // A batch gives each caller the result of its own work.
  return {
    transactFor: <Result>(owner: string, work: TxWork<Result>) => sideBySide({ owner, work }) as Promise<Result>,
    writeOnce: <Row>(...writes: Write[]) => inOneTrip(writes) as Promise<Row[]>,
  };
}

/** Owners start in one order everywhere, so their locks cannot deadlock. One owner's pieces of work take turns. */
async function runSideBySide(tx: Tx, all: Owned[]): Promise<unknown[]> {
  const latest = new Map<string, Promise<unknown>>();
  const results = new Map<Owned, Promise<unknown>>();
  for (const one of all.toSorted((a, b) => Number(a.owner > b.owner) - Number(a.owner < b.owner))) {
    const result = Promise.resolve(latest.get(one.owner)).then(() => one.work(tx));
    latest.set(one.owner, result);
    results.set(one, result);
  }
  // None may still be at work when the transaction is rolled back.
  await Promise.allSettled(results.values());
  return Promise.all(all.map((one) => results.get(one)));
}

/** No answer is waited for, so the commit is asked for right behind the writes. */
async function sendAll(transact: Database["transact"], all: Write[][]): Promise<unknown[][]> {
  const lastRows: unknown[][] = [];
  await transact(async (tx) => {
    for (const [index, writes] of all.entries()) {
      for (const write of writes) {
        tx.send(write, (rows) => {
          lastRows[index] = rows;
        });
      }
    }
  });
  return lastRows;
}
