import type { Viewer } from "../accounts/access.ts";
import { type Clock, MINUTE, SECOND } from "../platform/clock.ts";
import { httpRefusal } from "./refusals.ts";

/** The requests that hold memory or a decoder: how many one person may make, and how many a process takes at once. */
const LIMITS = {
  upload: { inAMinute: 120, atOnce: 8, inAll: 100 },
  export: { inAMinute: 10, atOnce: 3, inAll: 20 },
  samples: { inAMinute: 600, atOnce: 50, inAll: 1000 },
};

export type Costly = keyof typeof LIMITS;

const RETRY_WHEN_BUSY_S = 5;

interface Use {
  running: number;
  count: number;
  minuteBegan: number;
}

/** Refuses a request, or gives the function to call when it is over. */
export type Admit = (what: Costly, viewer: Viewer) => () => void;

/**
 * It counts in memory, since it is each process's own memory that it guards, and since reading must go on while the
 * database takes no writes. A key stands for all the users of an app, so only the process's limit holds for it.
 */
export function throttle(clock: Clock): Admit {
  const uses = new Map<string, Use>();
  const inAll = { upload: 0, export: 0, samples: 0 };
  let sweptAt = clock.now();
  // A clock that is set back must not hold a limit shut.
  const isPast = (began: number): boolean => Math.abs(clock.now() - began) >= MINUTE;

  function useOf(name: string): Use {
    if (isPast(sweptAt)) {
      sweptAt = clock.now();
      for (const [other, use] of uses) if (use.running === 0 && isPast(use.minuteBegan)) uses.delete(other);
    }
    const use = uses.get(name) ?? { running: 0, count: 0, minuteBegan: clock.now() };
    if (isPast(use.minuteBegan)) Object.assign(use, { count: 0, minuteBegan: clock.now() });
    uses.set(name, use);
    return use;
  }

  return (what, viewer) => {
    const most = LIMITS[what];
    const use = useOf(`${what} ${viewer.kind} ${viewer.id}`);
    if (viewer.kind !== "key" && use.count >= most.inAMinute) {
      const retryAfterS = Math.ceil((use.minuteBegan + MINUTE - clock.now()) / SECOND);
      throw httpRefusal("tooOften", { most: most.inAMinute, retryAfterS });
    }
    if (viewer.kind !== "key" && use.running >= most.atOnce) {
      throw httpRefusal("tooManyAtOnce", { most: most.atOnce, retryAfterS: RETRY_WHEN_BUSY_S });
    }
    if (inAll[what] >= most.inAll) throw httpRefusal("serverBusy", { retryAfterS: RETRY_WHEN_BUSY_S });

    use.count++;
    use.running++;
    inAll[what]++;
    return () => {
      use.running--;
      inAll[what]--;
    };
  };
}
