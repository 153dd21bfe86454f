import type { Fault } from "../../src/simulator/core/faults.ts";
import type { Random } from "../../src/simulator/random.ts";
import type { Club } from "./club.ts";
import { pick } from "./plan.ts";

/** Each with how many times in a thousand deeds it begins. A `stall` is left out: whole workers stall instead. */
const FAULTS: [Fault, number][] = [
  [{ kind: "repeat", times: 1, copies: 3 }, 60],
  [{ kind: "drop", times: 1 }, 30],
  [{ kind: "reorder", times: 1 }, 50],
  [{ kind: "delay", times: 1, ms: 20_000 }, 20],
  [{ kind: "delay", times: 1, ms: 400_000 }, 10],
  [{ kind: "error", times: 1, status: 500 }, 25],
  [{ kind: "error", forMs: 45_000 }, 2],
  [{ kind: "throttle", times: 1 }, 6],
  [{ kind: "quota", times: 1 }, 0.2],
  [{ kind: "refuseRefresh", times: 1 }, 2],
  [{ kind: "loseReply", times: 1 }, 80],
  [{ kind: "cut", times: 1 }, 10],
  [{ kind: "corrupt", times: 1 }, 10],
  [{ kind: "stub", on: "download", times: 1 }, 10],
];
const TOKENS_EXPIRED = 20;

/** Called before each deed. `passing` leaves out the faults that take minutes or hours to get over. */
export function troubleProviders(
  random: Random,
  { accounts, counts, outOfQuota }: Club,
  { passing }: { passing: boolean },
): void {
  const { remote, user } = pick(random, accounts);
  function count(kind: string): void {
    counts[`fault: ${kind}`] = (counts[`fault: ${kind}`] ?? 0) + 1;
  }
  for (const [fault, perThousand] of FAULTS) {
    const lingers = fault.forMs ?? fault.ms ?? ["throttle", "quota", "refuseRefresh"].includes(fault.kind);
    if (random.next() * 1000 < perThousand && !(passing && lingers)) {
      void remote.inject(fault).struck.then(() => {
        count(fault.kind);
        if (fault.kind === "quota") outOfQuota.add(remote.name);
      });
    }
  }
  // A token that cannot be renewed never expires.
  if (random.below(1000) < TOKENS_EXPIRED && !passing && remote.tokensOf(user)?.refreshToken) {
    remote.expireToken(user);
    count("expired token");
  }
}
