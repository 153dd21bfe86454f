import type { GuideSteps } from "../../src/simulator/fit/guide.ts";
import type { Random } from "../../src/simulator/random.ts";
import type { Watch } from "../model/watches.ts";
import type { Api } from "../observer.ts";
import type { Account, Club } from "./club.ts";

const PLANS_EACH = 4;
const DAY_MS = 86_400_000;
const WORKOUT = "10 min warm up, 3 x (5 min at 100% FTP, 2 min rest)";

/**
 * Turns sending on wherever it is offered, and adds a coach's deeds to the club's: plans, soon followed by moves, new
 * names and deletions. Gives a way to read the watches beside what the coach did.
 */
export async function coachClub(api: Api, random: Random, club: Club, stormAt: number): Promise<() => Watch[]> {
  // Most are in the week that is sent during the storm, and none is on a day with a workout to pair with.
  const someDay = (): string =>
    new Date(stormAt + (random.below(2) ? 6 : 2 + random.below(12)) * DAY_MS).toISOString().slice(0, 10);
  const readers: (() => Watch[])[] = [];

  async function turnOn({ athleteId, remote }: Account): Promise<boolean> {
    const { items } = await api("GET", `/v1/athletes/${athleteId}/connections`);
    const { id, sending } = items.find(({ provider }: { provider: string }) => provider === remote.name);
    return sending !== null && (await api("PUT", `/v1/connections/${id}/sending`, { on: true })).sending.on;
  }

  for (const athlete of club.truth.athletes) {
    const plans = new Map<string, { name: string; date: string }>();
    const before = readers.length;
    for (const account of club.accounts.filter(({ athleteId }) => athleteId === athlete.id)) {
      if (!(await turnOn(account))) continue;
      const { remote, user } = account;
      const own = JSON.stringify([remote.planOwn(user, someDay())]);
      readers.push(() => {
        // A spent quota can outlast the week.
        if (club.outOfQuota.has(remote.name)) return [];
        const all = remote.watch(user);
        const shown = all
          .filter(({ foreign }) => !foreign)
          .map(({ name, date, steps }) => ({ name, date, watts: wattsOf(steps) }));
        const watts = athlete.ftp.at(-1)?.watts ?? 0;
        return [
          {
            owner: `${athlete.id} at ${remote.name}`,
            plans: Array.from(plans.values(), (plan) => ({ ...plan, watts })),
            shown,
            ownIsIntact: JSON.stringify(all.filter(({ foreign }) => foreign)) === own,
          },
        ];
      });
    }

    for (let serial = 0; serial < PLANS_EACH && readers.length > before; serial++) {
      const plan = { name: `Plan ${serial}`, date: someDay() };
      const change = [undefined, undefined, { date: someDay() }, { name: `Plan ${serial}b` }, "delete" as const][
        random.below(5)
      ];
      let created: Promise<{ id: string }> | undefined;
      const create = (): Promise<{ id: string }> => {
        created ??= api("POST", `/v1/athletes/${athlete.id}/plans`, { ...plan, sport: "ride", workout: WORKOUT });
        return created;
      };
      async function alter(): Promise<void> {
        const { id } = await create();
        if (change === "delete") await api("DELETE", `/v1/plans/${id}`);
        else if (change) await api("PATCH", `/v1/plans/${id}`, change);
        if (change !== "delete") plans.set(id, { ...plan, ...change });
      }
      const at = random.next() * 0.9;
      club.deeds.push({ at, run: create }, { at: at + random.next() ** 2 * 0.1, run: alter });
    }
  }
  club.deeds.sort((a, b) => a.at - b.at);
  return () => readers.flatMap((read) => read());
}

function wattsOf(steps: GuideSteps): number {
  const [target] = steps
    .flatMap((one) => ("steps" in one ? one.steps : []))
    .flatMap((one) => ("target" in one && one.target) || []);
  return target ? Math.round((target.low + target.high) / 2) : 0;
}
