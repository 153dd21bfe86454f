/** Starts work with a signal that aborts once no one waits for it. */
type Start<Result> = (signal: AbortSignal) => Promise<Result>;

/** Callers that ask for the same key while its work is under way share that work. Nothing is kept afterwards. */
export function sharedWork<Result>(): (key: string, signal: AbortSignal, start: Start<Result>) => Promise<Result> {
  const underWay = new Map<string, { result: Promise<Result>; abort: AbortController; waiting: number }>();

  return async (key, signal, start) => {
    signal.throwIfAborted();
    let work = underWay.get(key);
    if (!work) {
      const abort = new AbortController();
      work = { result: start(abort.signal), abort, waiting: 0 };
      underWay.set(key, work);
    }
    const joined = work;
    function forget(): void {
      if (underWay.get(key) === joined) underWay.delete(key);
    }
    function leave(): void {
      if (--joined.waiting > 0) return;
      forget();
      joined.abort.abort(signal.reason);
    }
    joined.waiting++;
    signal.addEventListener("abort", leave);
    return joined.result.finally(() => {
      signal.removeEventListener("abort", leave);
      forget();
    });
  };
}
