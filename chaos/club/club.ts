import type { SimProvider, SimUser } from "../../src/simulator/core/provider.ts";
import type { SimWorkout } from "../../src/simulator/core/workout.ts";
import type { Random } from "../../src/simulator/random.ts";
import type { Simulator } from "../../src/simulator/simulator.ts";
import { type Athlete, type Copy, nameOf, type Truth, type Workout } from "../model/facts.ts";
import { type Reach, UPLOADS } from "../model/reach.ts";
import type { Api, Observer } from "../observer.ts";
import { afterthoughts, type Deed, rename } from "./deeds.ts";
import { SOURCES, sendOwn } from "./own-workouts.ts";
import { type Outing, type OwnWay, pick, planOuting, type Take, takeOf } from "./plan.ts";
import type { Witness } from "./witness.ts";

export interface Setting {
  sim: Simulator;
  api: Api;
  observer: Observer;
  witness: Witness;
  random: Random;
  reaches: Map<string, Reach>;
  repeats: Truth["repeats"];
}

export interface Account {
  athleteId: string;
  remote: SimProvider;
  user: SimUser;
  /** Connected by a key, and so sent no webhooks. */
  polled: boolean;
}

/** Made-up athletes, and everything that they will do. */
export interface Club {
  truth: Truth;
  accounts: Account[];
  /** In order. `at` is how far through the run each falls, from 0 to 1. */
  deeds: Deed[];
  /** What athletes do while Lapwing is switched off. */
  whileOff: Deed["run"][];
  /** Of the faults that struck, and of what people were asked to do. */
  counts: Record<string, number>;
  /** The providers that have said so. */
  outOfQuota: Set<string>;
  /** Renames, at their providers, the workouts that workers hold a claim on. */
  renameClaimed(): Promise<unknown>;
}

const WORKOUTS_EACH = 20;
const HISTORY_EACH = 2;
const HOUR_MS = 3_600_000;
const APART_MS = 4 * HOUR_MS;
/** The workouts lie in a span this long. Watches sync them after it, in any order. */
export const SEASON_MS = (WORKOUTS_EACH - HISTORY_EACH) * APART_MS;

interface Size {
  workouts: number;
  seasonStart: number;
  /** Polled athletes press "Sync now" during the run, after which the next press waits out a minute. */
  impatient?: true;
  ways: OwnWay[];
  /** If Lapwing is to be switched off, when each athlete trains meanwhile. */
  trainsWhileOffAt?: number;
}

/** Athletes come as twins, who record the same files and meet different faults. */
export async function foundClub(setting: Setting, size: Size): Promise<Club> {
  const { sim, api, observer, random, reaches, witness } = setting;
  const sources = [...reaches.keys()];
  const shared = sources.filter((name) => !reaches.get(name)?.oneAccount);
  // Unpacking is done on other threads, whose timing no seed decides.
  sim.provider("intervals").vary({ gzip: false });
  sim.provider("garmin-personal").vary({ deflate: false });
  const club: Club = {
    truth: { athletes: [], repeats: setting.repeats },
    accounts: [],
    deeds: [],
    whileOff: [],
    counts: {},
    outOfQuota: new Set(),
    renameClaimed,
  };
  const renames = new Map<string, () => Promise<void>>();
  const dateOf = (instant: number): string => new Date(instant).toISOString().slice(0, 10);

  async function renameClaimed(): Promise<unknown> {
    return Promise.all((await observer.claimed()).map((name) => renames.get(name)?.()));
  }

  function record({ remote, user }: Account, copy: Copy, { file, start, durationS }: Take): SimWorkout {
    const held = remote.record(user, { file, start, durationS, name: copy.names[0] });
    held.file = () => {
      witness.serving(copy);
      return file;
    };
    copy.id = held.id;
    witness.follow(copy, user.providerUserId);
    return held;
  }

  function schedule(athlete: Athlete, accounts: Account[], key: string, outing: Outing, history: boolean): void {
    const workout: Workout = { key, startTime: outing.start, copies: [], edits: [] };
    athlete.workouts.push(workout);
    const around = random.next() * 0.9;
    for (const take of outing.takes) {
      const at = around + random.next() ** 3 * 0.05;
      const { via } = take;
      const account = typeof via === "number" ? accounts[via] : undefined;
      const source = typeof via === "number" ? (account?.remote.name ?? "") : SOURCES[via];
      const copy = blankCopy(source, take, reaches, history && account !== undefined);
      workout.copies.push(copy);
      if (outing.halved) workout.bridge = copy;
      if (typeof via === "string") {
        const run = (): Promise<void> => sendOwn(api, athlete.id, via, take, copy);
        club.deeds.push({ at, run });
        if (via !== "hand" && random.below(4) === 0) club.deeds.push({ at: at + random.next() * 0.01, run });
      } else if (!account) {
        throw new RangeError("The athlete has no such provider.");
      } else if (history) {
        record(account, copy, take);
      } else {
        const { remote } = account;
        let held: SimWorkout | undefined;
        const announce = (): Promise<unknown> => {
          const sent = record(account, copy, take);
          held = sent;
          if (!outing.halved) renames.set(nameOf(copy), () => rename(copy, remote, sent));
          return remote.announce(sent);
        };
        club.deeds.push({ at, run: announce });
        if (account.polled && size.impatient)
          club.deeds.push({ at: at + random.next() * 0.05, run: () => askToSync(api, athlete.id) });
        if (outing.halved || take.unreadable) continue;
        club.deeds.push(...afterthoughts(setting, at, { athlete, workout, copy, remote, held: () => held }));
      }
    }
  }

  function scheduleWhileOff(athlete: Athlete, account: Account, key: string, take: Take): void {
    const copy = blankCopy(account.remote.name, take, reaches, false);
    athlete.workouts.push({ key, startTime: take.start, copies: [copy], edits: [], whileOff: true });
    club.whileOff.push(() => account.remote.announce(record(account, copy, take)));
  }

  for (let pair = 0; pair * 2 * WORKOUTS_EACH < size.workouts; pair++) {
    const first = sources[pair] ?? shared[pair % shared.length] ?? "";
    const others = shared.filter((name) => name !== first);
    const names = pair % 5 === 2 ? [first, pick(random, others)] : [first];
    const outings = Array.from({ length: WORKOUTS_EACH }, (_, index) =>
      planOuting(random, size.seasonStart + HOUR_MS + (index - HISTORY_EACH) * APART_MS, names.length > 1, size.ways),
    );
    const offTake = size.trainsWhileOffAt && takeOf(random, "run", 0, size.trainsWhileOffAt);
    const usual = { from: dateOf(size.seasonStart - 48 * HOUR_MS), watts: 200 + random.below(50) };
    const retested = { from: dateOf(size.seasonStart + SEASON_MS / 2), watts: 280 + random.below(50) };

    for (const twin of shared.includes(first) ? ["a", "b"] : ["a"]) {
      const { id } = await api("POST", "/v1/athletes", { name: `Made-up athlete ${pair}${twin}`, timeZone: "UTC" });
      const athlete: Athlete = { id, workouts: [], ftp: [usual, retested] };
      const enter = ({ from, watts }: typeof usual): Promise<unknown> =>
        api("PUT", `/v1/athletes/${id}/thresholds/${from}`, { ftpW: watts, restHr: 50, maxHr: 190, thresholdHr: 168 });
      await enter(usual);
      club.deeds.push({ at: random.next(), run: () => enter(retested) });

      const accounts = names.map((name) => {
        const remote = sim.provider(name);
        const polled = twin === "a" && remote.takesKeys;
        // Garmin's box for history is unticked unless the athlete ticks it.
        const permissions =
          name === "garmin" && twin === "b" ? ["ACTIVITY_EXPORT", "HEALTH_EXPORT", "WORKOUT_IMPORT"] : undefined;
        const user = polled ? remote.addUnconnectedUser() : remote.addUser({ permissions });
        return { athleteId: id, remote, user, polled };
      });
      for (const [index, outing] of outings.entries())
        schedule(athlete, accounts, `${pair}.${index}`, outing, index < HISTORY_EACH);
      if (offTake && accounts[0]) scheduleWhileOff(athlete, accounts[0], `${pair}.off`, offTake);
      for (const account of accounts) await connect(api, account);
      club.accounts.push(...accounts);
      club.truth.athletes.push(athlete);
    }
  }
  club.deeds.sort((a, b) => a.at - b.at);
  return club;
}

export function connect(api: Api, { athleteId, remote, user, polled }: Account): Promise<unknown> {
  const body = polled ? remote.byKey(user) : { provider: remote.name, ...remote.tokensOf(user) };
  return api("POST", `/v1/athletes/${athleteId}/connections`, body);
}

export async function askToSync(api: Api, athleteId: string): Promise<void> {
  const { items } = await api("GET", `/v1/athletes/${athleteId}/connections`);
  for (const { id } of items) await api("POST", `/v1/connections/${id}/sync`);
}

function blankCopy(
  source: string,
  { via, sha256, unreadable }: Take,
  reaches: Map<string, Reach>,
  history: boolean,
): Copy {
  return {
    source,
    id: sha256,
    reach: reaches.get(source) ?? UPLOADS,
    sha256,
    unreadable,
    history,
    uploaded: !reaches.has(source),
    ...((via === "app" || via === "hand") && { fileless: true }),
    acknowledgedAt: [],
    acknowledgedParts: new Set(),
    served: 0,
    downloadLost: false,
    names: ["version-0"],
    nameSent: 0,
    nameAcknowledged: 0,
    editsCrossed: false,
    deleted: false,
  };
}
