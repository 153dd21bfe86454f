import type { CallKind } from "./wire.ts";

export const FAULT_KINDS = [
  // Of webhooks:
  "repeat",
  "drop",
  "reorder",
  "delay",
  // Of calls:
  "latency",
  "error",
  "throttle",
  "quota",
  "revoked",
  "refuseRefresh",
  "firewall",
  "garble",
  // Of calls that change a planned workout:
  "loseReply",
  // Of downloads:
  "cut",
  "corrupt",
  "stub",
  "stall",
] as const;
export type FaultKind = (typeof FAULT_KINDS)[number];

/** With neither `times` nor `forMs`, a fault lasts until it is cleared. */
export interface Fault {
  kind: FaultKind;
  /** Only this kind of call. */
  on?: CallKind;
  /** Only calls with this user's tokens, and news about this user. */
  user?: { providerUserId: string };
  times?: number;
  /** On the simulator's clock. */
  forMs?: number;
  /** `delay` (a minute by default) and `latency` (300). */
  ms?: number;
  /** `error`: 503 by default. */
  status?: number;
  /** `repeat`: how many are sent in all, 2 by default. */
  copies?: number;
  /** `garble`: the name of the field that gets a value of another type. */
  field?: string;
}

export interface InjectedFault extends Fault {
  /** How often it has struck. */
  hits: number;
  /** Resolves when it first strikes. */
  struck: Promise<void>;
  cleared: Promise<void>;
  /** Ends it, and lets the downloads that it stalled go on. */
  clear(): void;
}

export interface Faults {
  inject(fault: Fault): InjectedFault;
  /** The oldest live fault of one of these kinds that fits, which counts as a hit. */
  strike(kinds: readonly FaultKind[], userId?: string, call?: CallKind): InjectedFault | undefined;
  active(): InjectedFault[];
  clear(): void;
}

export function createFaults(now: () => number): Faults {
  const entries = new Set<{ fault: InjectedFault; endsAt: number; onStrike(): void }>();
  const live = ({ fault, endsAt }: { fault: InjectedFault; endsAt: number }): boolean =>
    now() < endsAt && fault.hits < (fault.times ?? Number.POSITIVE_INFINITY);

  return {
    inject(given) {
      if (!FAULT_KINDS.includes(given.kind)) {
        throw new RangeError(`There is no fault "${given.kind}". Use ${FAULT_KINDS.join(", ")}.`);
      }
      const [struck, onStrike] = signal();
      const [cleared, onClear] = signal();
      function clear(): void {
        entries.delete(entry);
        onClear();
      }
      const endsAt = now() + (given.forMs ?? Number.POSITIVE_INFINITY);
      const entry = { fault: { ...given, hits: 0, struck, cleared, clear }, endsAt, onStrike };
      entries.add(entry);
      return entry.fault;
    },
    strike(kinds, userId, call) {
      for (const entry of entries) {
        const { fault } = entry;
        if (!live(entry)) {
          // A spent stall is kept: clearing is what releases its downloads.
          if (fault.kind !== "stall") fault.clear();
          continue;
        }
        if (!kinds.includes(fault.kind) || (fault.on && fault.on !== call)) continue;
        if (fault.user && fault.user.providerUserId !== userId) continue;
        fault.hits++;
        entry.onStrike();
        return fault;
      }
      return undefined;
    },
    active: () => [...entries].filter((entry) => live(entry) || entry.fault.kind === "stall").map(({ fault }) => fault),
    clear() {
      for (const { fault } of entries) fault.clear();
    },
  };
}

function signal(): [Promise<void>, () => void] {
  let fire = (): void => {};
  const fired = new Promise<void>((resolve) => {
    fire = resolve;
  });
  return [fired, fire];
}
