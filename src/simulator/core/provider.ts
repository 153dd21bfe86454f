import type { Guide } from "../fit/guide.ts";
import { seededRandom } from "../random.ts";
import { type CallLog, createCallLog } from "./calls.ts";
import { createCourier, type Delivery } from "./courier.ts";
import { createDispatch, type Dispatch } from "./dispatch.ts";
import { createFaults, type Fault, type InjectedFault } from "./faults.ts";
import { type NightInput, newNight, type SimNight, standingNights } from "./night.ts";
import { dropPlanned, type Planned } from "./planned.ts";
import type { WindowState } from "./rate-windows.ts";
import type { Account, Dialect, Grant, Stage } from "./stage.ts";
import { variantsOf } from "./variants.ts";
import type { Webhook } from "./wire.ts";
import { SimWorkout, type WorkoutEdit, type WorkoutInput } from "./workout.ts";

export interface SimUser {
  providerUserId: string;
}

/** The body that Lapwing takes to adopt a connection, but for `provider`. */
export interface ConnectedUser extends SimUser {
  accessToken: string;
  refreshToken?: string;
  /** ISO 8601. */
  expiresAt?: string;
}

interface UserOptions {
  name?: string;
  providerUserId?: string;
}

/** Methods that send webhooks resolve with the status of each request made: 0 where no reply came. */
export interface SimProvider {
  name: string;
  offsetOnlyInFile: boolean;
  /** It has apps, whose tokens Lapwing can adopt. */
  takesTokens: boolean;
  takesKeys: boolean;
  hasNights: boolean;
  /** The app's registration. Changes take effect at once. */
  app: Stage["app"];
  /** A user who has consented, by default to everything. */
  addUser(options?: UserOptions & { permissions?: string[] }): ConnectedUser;
  /** A user who has yet to go through the consent page. */
  addUnconnectedUser(options?: UserOptions): SimUser;
  users(): (SimUser & { name: string; connected: boolean; workouts: number; apiKey?: string })[];
  /** The newest tokens, or undefined if the user is not connected. */
  tokensOf(user: SimUser): ConnectedUser | undefined;
  /** The body that Lapwing takes to connect the user by a key. Undefined if the provider has no keys. */
  byKey(user: SimUser): { provider: string; apiKey?: string } | undefined;
  /** Stores a workout and tells no one: history, or a webhook that was lost. */
  record(user: SimUser, input?: WorkoutInput): SimWorkout;
  workout(id: string): SimWorkout | undefined;
  /** Unsent. Several workouts share a request where the provider sends batches. */
  webhooksFor(workouts: SimWorkout | SimWorkout[]): Webhook[];
  send(webhooks: Webhook | Webhook[]): Promise<number[]>;
  announce(workouts: SimWorkout | SimWorkout[]): Promise<number[]>;
  /** Records and announces. */
  finish(user: SimUser, input?: WorkoutInput): Promise<{ workout: SimWorkout; statuses: number[] }>;
  /** The user slept, and the watch synced. A second night of one date revises the first. */
  sleep(user: SimUser, input?: NightInput): Promise<{ night: SimNight; statuses: number[] }>;
  /** Stores a sleep and tells no one. */
  recordNight(user: SimUser, input?: NightInput): SimNight;
  /** Unsent, so that they can be repeated or sent out of order. */
  webhooksForNight(night: SimNight): Webhook[];
  /** What the provider now holds for each date, oldest first. */
  nights(user: SimUser): SimNight[];
  /** The planned workouts on the user's calendar, and so on their watch, by date. */
  watch(user: SimUser): Planned[];
  /** The user plans a workout of their own there, which no app should touch. */
  planOwn(user: SimUser, date: string): Planned;
  /** The user deletes one there. */
  unplan(user: SimUser, planned: Planned): void;
  /** The user does one of them, step by step, and the watch syncs. */
  follow(
    user: SimUser,
    planned: Planned,
    how?: WorkoutInput & Pick<Guide, "reps" | "stopAfter">,
  ): ReturnType<SimProvider["finish"]>;
  /** This and the next three change the provider's state, and send a webhook only if the provider has one for it. */
  edit(workout: SimWorkout, edit: WorkoutEdit): Promise<number[]>;
  delete(workout: SimWorkout): Promise<number[]>;
  revoke(user: SimUser): Promise<number[]>;
  setPermissions(user: SimUser, permissions: string[]): Promise<number[]>;
  /** Ends the access token's life early. The refresh token still works. */
  expireToken(user: SimUser): void;
  /** Chooses among the ways in which the real provider varies, and gives all that is now chosen. */
  vary(changes?: object): object;
  inject(fault: Fault): InjectedFault;
  faults(): InjectedFault[];
  clearFaults(): void;
  calls: CallLog;
  /** The latest hundred webhook requests, oldest first. */
  deliveries(): Delivery[];
  limits(): WindowState[];
  /** By the names that `limits` gives. */
  setLimits(limits: Record<string, number>): void;
  /** Webhooks that wait for their time: retries, delays and history. */
  waitingWebhooks(): number;
}

export interface World extends Pick<Stage, "now" | "receiverUrl" | "transport"> {
  url: string;
  seed: number;
  sleep(ms: number): Promise<void>;
}

export interface RunningProvider<Controls = object> {
  controls: SimProvider & Controls;
  dispatch: Dispatch;
  settings(asked: boolean): Record<string, string>;
  deliverDue(): Promise<void>;
}

export function runProvider<Controls>(
  name: string,
  createDialect: (stage: Stage) => Dialect<Controls & object>,
  world: World,
): RunningProvider<Controls> {
  const random = seededRandom(world.seed, name);
  // Credentials do not depend on the seed, so one file of settings serves every run.
  const fixed = seededRandom(0, `${name} app`);
  const firstSerial = 1 + random.below(9_000_000);
  const stage: Stage = {
    ...world,
    random,
    url: `${world.url}/${name}`,
    app: {
      clientId: String(100_000 + fixed.below(900_000)),
      clientSecret: fixed.text(40),
      webhookSecret: fixed.uuid(),
    },
    accounts: new Map(),
    workouts: new Map(),
    sendLater: (webhooks) => courier.sendLater(webhooks),
  };
  const dialect = createDialect(stage);
  const { grants, news, variants = variantsOf({}) } = dialect;
  const faults = createFaults(world.now);
  const calls = createCallLog();
  const courier = createCourier(stage, dialect.delivery, faults);

  function accountOf({ providerUserId }: SimUser): Account {
    const account = stage.accounts.get(providerUserId);
    if (!account) throw new RangeError(`The simulated ${name} has no user "${providerUserId}".`);
    return account;
  }

  function openAccount(options: UserOptions = {}): Account {
    const serial = stage.accounts.size + 1;
    const id = options.providerUserId ?? dialect.newUserId(firstSerial + serial);
    if (stage.accounts.has(id)) throw new RangeError(`The simulated ${name} already has a user "${id}".`);
    const account = {
      id,
      name: options.name ?? `Made-up athlete ${serial}`,
      connectedAt: undefined,
      permissions: [],
      workouts: [],
      nights: [],
      planned: [],
    };
    stage.accounts.set(id, account);
    return account;
  }

  const isConnected = (user: SimUser): boolean => accountOf(user).connectedAt !== undefined;

  /** A provider tells an app nothing about people who are not connected to it. */
  async function tell(user: SimUser, webhooks: Webhook[] = []): Promise<number[]> {
    return isConnected(user) ? courier.send(webhooks, user.providerUserId) : [];
  }

  function record(user: SimUser, input: WorkoutInput = {}, givenId?: string): SimWorkout {
    const account = accountOf(user);
    const id = givenId ?? dialect.newWorkoutId(firstSerial + stage.workouts.size);
    const seed = random.below(2 ** 31);
    const workout = new SimWorkout(input, {
      id,
      providerUserId: account.id,
      device: dialect.device,
      seed,
      now: world.now(),
    });
    stage.workouts.set(id, workout);
    account.workouts.push(workout);
    return workout;
  }

  const provider: SimProvider = {
    name,
    offsetOnlyInFile: dialect.offsetOnlyInFile ?? false,
    takesTokens: !dialect.noApp,
    takesKeys: dialect.keyOf !== undefined,
    hasNights: news.slept !== undefined,
    app: stage.app,
    addUser(options) {
      const account = openAccount(options);
      const grant = grants.issue(account, options?.permissions ?? dialect.scopes.map((scope) => scope.name));
      dialect.adopt?.(account);
      return connectedUser(grant);
    },
    addUnconnectedUser: (options) => ({ providerUserId: openAccount(options).id }),
    users: () =>
      Array.from(stage.accounts.values(), (account) => ({
        providerUserId: account.id,
        name: account.name,
        connected: account.connectedAt !== undefined,
        workouts: account.workouts.filter((workout) => !workout.deleted).length,
        apiKey: dialect.keyOf?.(account),
      })),
    tokensOf(user) {
      const grant = grants.newest(accountOf(user));
      return grant && connectedUser(grant);
    },
    byKey: (user) => dialect.keyOf && { provider: name, apiKey: dialect.keyOf(accountOf(user)) },
    record: (user, input) => record(user, input),
    workout: (id) => stage.workouts.get(id),
    webhooksFor: (workouts) => news.created([workouts].flat().filter(isConnected)),
    send: (webhooks) => courier.send([webhooks].flat()),
    announce: (workouts) =>
      courier.send(provider.webhooksFor(workouts), Array.isArray(workouts) ? undefined : workouts.providerUserId),
    async finish(user, input) {
      const workout = provider.record(user, input);
      return { workout, statuses: await provider.announce(workout) };
    },
    async sleep(user, input) {
      const night = provider.recordNight(user, input);
      return { night, statuses: await tell(user, provider.webhooksForNight(night)) };
    },
    recordNight(user, input = {}) {
      if (!news.slept) throw new RangeError(`The simulated ${name} knows nothing of sleep.`);
      const night = newNight(accountOf(user), input, world.now());
      accountOf(user).nights.push(night);
      return night;
    },
    webhooksForNight: (night) => (isConnected(night) && news.slept?.(night, accountOf(night))) || [],
    nights: (user) => standingNights(accountOf(user).nights),
    watch: (user) => accountOf(user).planned.toSorted((a, b) => Date.parse(a.date) - Date.parse(b.date)),
    planOwn(user, date) {
      const id = String(600_000_000 + random.below(100_000_000));
      const steps: Planned["steps"] = [{ intensity: "active", seconds: 1800 }];
      const planned: Planned = {
        id,
        reference: undefined,
        date,
        name: "My own run",
        sport: "run",
        steps,
        foreign: true,
      };
      accountOf(user).planned.push(planned);
      return planned;
    },
    unplan: (user, planned) => dropPlanned(accountOf(user).planned, planned),
    async follow(user, planned, { reps, stopAfter, ...input } = {}) {
      const { name, sport, steps, reference: followed } = planned;
      const { id, ...marks } = dialect.following?.(planned) ?? {};
      const guide = { name, steps, reps, stopAfter, ...marks };
      const workout = record(user, { name, sport, ...input, guide, followed }, planned.done ? undefined : id);
      planned.done = true;
      return { workout, statuses: await provider.announce(workout) };
    },
    edit(workout, edit) {
      workout.apply(edit, world.now());
      return tell(workout, news.edited?.(workout, edit));
    },
    delete(workout) {
      workout.deleted = true;
      return tell(workout, news.deleted?.(workout));
    },
    revoke(user) {
      const account = accountOf(user);
      const webhooks = isConnected(user) ? news.revoked?.(account) : undefined;
      grants.revoke(account);
      return courier.send(webhooks ?? [], account.id);
    },
    setPermissions(user, permissions) {
      accountOf(user).permissions = permissions;
      return tell(user, news.permissionsChanged?.(accountOf(user)));
    },
    expireToken: (user) => grants.expire(accountOf(user)),
    vary(changes) {
      variants.choose(changes);
      return variants.chosen;
    },
    inject: faults.inject,
    faults: faults.active,
    clearFaults: faults.clear,
    calls,
    deliveries: courier.deliveries,
    limits: () => dialect.windows.report(),
    setLimits: dialect.windows.setLimits,
    waitingWebhooks: courier.waiting,
  };

  return {
    controls: Object.assign(provider, dialect.controls),
    dispatch: createDispatch({ stage, dialect, faults, log: calls.add, sleep: world.sleep }),
    deliverDue: courier.deliverDue,
    settings(asked) {
      const { clientId, clientSecret, webhookSecret } = stage.app;
      const app = dialect.noApp
        ? {}
        : { CLIENT_ID: clientId, CLIENT_SECRET: clientSecret, WEBHOOK_SECRET: webhookSecret };
      const prefix = `LAPWING_${name.toUpperCase().replaceAll("-", "_")}_`;
      return Object.fromEntries(
        Object.entries({ ...app, ...dialect.settings })
          .filter(([key]) => asked || dialect.alwaysSet?.includes(key))
          .map(([key, value]) => [prefix + key, value]),
      );
    },
  };
}

function connectedUser({ account, accessToken, refreshToken, expiresAt }: Grant): ConnectedUser {
  const renewable = refreshToken ? { refreshToken, expiresAt: new Date(expiresAt).toISOString() } : {};
  return { providerUserId: account.id, accessToken, ...renewable };
}
