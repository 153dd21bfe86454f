import { createRateWindows, type RateWindows } from "../core/rate-windows.ts";
import type { Account, Stage } from "../core/stage.ts";
import { type Call, DAY_MS, MINUTE_MS } from "../core/wire.ts";
import { ALPHANUMERIC } from "../random.ts";

export interface Keys {
  /** Made when first asked for. */
  of(account: Account): string;
  /** Ends the account's key. Its next one is another. */
  drop(account: Account): void;
  /** Whose key the call carries. */
  holderOf(call: Call): Account | undefined;
  /** An app's calls, whoever they are for. Its limits are also each key's. */
  pool: RateWindows;
  windowsOf(holder: Account): RateWindows;
}

export function createKeys({ now, random }: Stage): Keys {
  const keys = new Map<Account, string>();
  const windows = new Map<Account, RateWindows>();
  const windowsWith = (short: () => number, day: () => number): RateWindows =>
    createRateWindows(now, {
      short: { lengthMs: 15 * MINUTE_MS, limit: short },
      day: { lengthMs: DAY_MS, limit: day, aligned: true },
    });
  const pool = windowsWith(
    () => 2500,
    () => 5000,
  );
  const limitOf = (index: number) => (): number => pool.report()[index]?.limit ?? 0;

  return {
    pool,
    of(account) {
      const key = keys.get(account) ?? random.text(25, ALPHANUMERIC);
      keys.set(account, key);
      return key;
    },
    drop: (account) => void keys.delete(account),
    holderOf: ({ headers }) =>
      [...keys].find(([, key]) => headers.authorization === `Basic ${btoa(`API_KEY:${key}`)}`)?.[0],
    windowsOf(holder) {
      const own = windows.get(holder) ?? windowsWith(limitOf(0), limitOf(1));
      windows.set(holder, own);
      return own;
    },
  };
}
