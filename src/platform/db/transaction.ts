import type { Queries, Tx, TxWork } from "./database.ts";

/**
 * Does one piece of work in a transaction that its engine has begun, and asks for `commit` right behind its last
 * writes. Returns what is left to do once the work is durable, which ends with its result.
 */
export async function doWork<Result>(
  queries: Queries,
  work: TxWork<Result>,
  commit?: () => Promise<void>,
): Promise<() => Result> {
  const sent: Promise<unknown>[] = [];
  const failures: unknown[] = [];
  const lastWrites = new Map<(tx: Tx, items: never[]) => void, unknown[][]>();
  const effects: (() => void)[] = [];
  const tx: Tx = Object.assign(queries, {
    send: (write) => void sent.push(write.catch((error: unknown) => failures.push(error))),
    beforeCommit: (write, items) => void (lastWrites.get(write)?.push(items) ?? lastWrites.set(write, [items])),
    afterCommit: (effect) => void effects.push(effect),
  } satisfies Omit<Tx, keyof Queries>);

  try {
    const result = await work(tx);
    // Each list was given for its own `write`.
    for (const [write, lists] of lastWrites) write(tx, lists.flat() as never[]);
    if (commit && failures.length === 0) tx.send(commit());
    await Promise.all(sent);
    if (failures.length > 0) throw failures[0];
    return () => {
      for (const effect of effects) effect();
      return result;
    };
  } catch (error) {
    // A write that no one waited for is the cause of whatever failed after it.
    await Promise.all(sent);
    throw failures[0] ?? error;
  }
}
