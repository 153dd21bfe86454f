import { FailedAfterCommit, type Queries, type Tx, type TxWork, type Write } from "./database.ts";

/** For an engine whose `begin` and `commit` travel with the statements beside them. */
interface Pipelined {
  begin(): Promise<unknown>;
  commit(): Promise<void>;
}

/**
 * Does one piece of work in a transaction, and asks for the commit right behind its last writes. Returns what is left
 * to do once the work is durable, which ends with its result and never throws.
 */
export async function doWork<Result>(
  queries: Queries,
  work: TxWork<Result>,
  pipelined?: Pipelined,
): Promise<() => Result> {
  const unanswered: Promise<unknown>[] = [];
  const failures: unknown[] = [];
  const lastWrites = new Map<(items: never[]) => Write[], unknown[][]>();
  const effects: (() => void)[] = [];
  let committed = false;

  function follow<Answer>(answer: Promise<Answer>, then?: (answer: Answer) => void): void {
    unanswered.push(answer.then(then, (error: unknown) => failures.push(error)));
  }
  const tx: Tx = Object.assign(queries, {
    send: (write, afterCommit) =>
      follow(write.on(queries), afterCommit && ((rows) => void effects.push(() => afterCommit(rows)))),
    beforeCommit: (writesOf, items) =>
      void (lastWrites.get(writesOf)?.push(items) ?? lastWrites.set(writesOf, [items])),
    afterCommit: (effect) => void effects.push(effect),
  } satisfies Omit<Tx, keyof Queries>);

  try {
    if (pipelined) follow(pipelined.begin());
    const result = await work(tx);
    // Each list was given for its own `writesOf`.
    for (const [writesOf, lists] of lastWrites) for (const write of writesOf(lists.flat() as never[])) tx.send(write);
    if (pipelined && failures.length === 0) {
      follow(pipelined.commit(), () => {
        committed = true;
      });
    }
    await Promise.all(unanswered);
    if (failures.length > 0) throw failures[0];
    return () => {
      for (const effect of effects) runEffect(effect);
      return result;
    };
  } catch (error) {
    // A write that no one waited for is the cause of whatever failed after it.
    await Promise.all(unanswered);
    throw committed ? new FailedAfterCommit(error) : (failures[0] ?? error);
  }
}

function runEffect(effect: () => void): void {
  try {
    effect();
  } catch (error) {
    process.emitWarning(new FailedAfterCommit(error));
  }
}
