import type { Random } from "../random.ts";
import type { SimNight } from "./night.ts";
import type { Marks, Planned } from "./planned.ts";
import type { RateWindows } from "./rate-windows.ts";
import type { Variants } from "./variants.ts";
import type { Call, Route, SimReply, SimRequest, Webhook } from "./wire.ts";
import type { SimWorkout, WorkoutEdit } from "./workout.ts";

/** A person's account at the provider. */
export interface Account {
  id: string;
  name: string;
  /** When they last consented; undefined while they are not connected to the app. */
  connectedAt: number | undefined;
  permissions: string[];
  /** In order of upload, deleted ones included. */
  workouts: SimWorkout[];
  /** Every upload of a sleep, in order. */
  nights: SimNight[];
  /** Their calendar of workouts to do. */
  planned: Planned[];
}

/** The provider's own outgoing request. Status 0 means that no reply came. */
export type Transport = (request: SimRequest) => Promise<{ status: number; body?: string }>;

/** What every simulated provider is given to work with. */
export interface Stage {
  now(): number;
  random: Random;
  /** The provider's prefix, as an absolute URL. */
  url: string;
  /** The app's registration at the provider. With a `redirectUri`, consent accepts no other. */
  app: { clientId: string; clientSecret: string; webhookSecret: string; redirectUri?: string };
  accounts: Map<string, Account>;
  workouts: Map<string, SimWorkout>;
  /** Where the simulator was told to deliver. */
  receiverUrl(): string | undefined;
  transport: Transport;
  /** Delivers after the current call has been answered. */
  sendLater(webhooks: Webhook[]): void;
}

export interface Grant {
  account: Account;
  accessToken: string;
  refreshToken: string | undefined;
  /** Unix milliseconds. */
  expiresAt: number;
  issuedAt: number;
}

export interface Grants {
  /** Connects the account. */
  issue(account: Account, permissions: string[]): Grant;
  /** Spends a refresh token, which as a rule dies at once. Undefined if it is unknown, spent, expired or revoked. */
  refresh(refreshToken: string): Grant | undefined;
  check(accessToken: string): Account | "expired" | "unknown";
  /** Whose token of either kind this is, expired or not. */
  ownerOf(token: string): Account | undefined;
  newest(account: Account): Grant | undefined;
  unrevoked(account: Account): number;
  /** Ends the life of the account's access tokens; its refresh token still works. */
  expire(account: Account): void;
  /** Disconnects the account and kills its tokens. */
  revoke(account: Account): void;
}

export interface Scope {
  name: string;
  /** A required scope has no box; the others start ticked or not. */
  box: "required" | "ticked" | "unticked";
}

/** All that differs between providers. Adding one is a function from a `Stage` to this, and a line in the list. */
export interface Dialect<Controls = object> {
  device: string;
  scopes: Scope[];
  /** Its summaries are in UTC, and only the file tells the local time. */
  offsetOnlyInFile?: true;
  newUserId(serial: number): string;
  newWorkoutId(serial: number): string;
  /** Beside the app's credentials, without the `LAPWING_NAME_` prefix. */
  settings: Record<string, string>;
  /** It has no apps, and so no credentials for one. */
  noApp?: true;
  /** Those of its settings that Lapwing needs even when it is not asked for, since it is on by default. */
  alwaysSet?: string[];
  /** Where a person can make a key for their account. Undefined while it is the operator's, in the settings. */
  keyOf?(account: Account): string | undefined;
  grants: Grants;
  windows: RateWindows;
  routes: Route[];
  /** For a user who starts out connected: whatever the app must do beyond getting tokens. */
  adopt?(account: Account): void;
  /** Only where workouts can be planned: how a recording of one is marked, and whether it takes over its id. */
  following?(planned: Planned): Marks & { id?: string };
  /** A provider leaves out what it does not report. */
  news: {
    created(workouts: SimWorkout[]): Webhook[];
    /** Every provider that knows of nights has it, even if it sends nothing. */
    slept?(night: SimNight, account: Account): Webhook[];
    edited?(workout: SimWorkout, edit: WorkoutEdit): Webhook[];
    deleted?(workout: SimWorkout): Webhook[];
    revoked?(account: Account): Webhook[];
    permissionsChanged?(account: Account): Webhook[];
  };
  delivery: DeliveryRules;
  /** How the provider words each injected fault. */
  refusals: {
    error(status: number): SimReply;
    throttle(): SimReply;
    quota(): SimReply;
    revoked(call: Call): SimReply;
    refuseRefresh(): SimReply;
  };
  variants?: Variants;
  /** What only this provider can be told to do. */
  controls: Controls;
}

export interface DeliveryRules {
  /** Where a subscription sends webhooks, if anywhere. Without this they go to the receiver. */
  destination?(): string | undefined;
  /** While paused, webhooks are kept for later. */
  paused?(): boolean;
  accepts(status: number, body: string): boolean;
  deadlineMs: number;
  retryDelaysMs: number[];
  onOutcome?(accepted: boolean): void;
}

/** The account's workout with this id, unless it was deleted. */
export function workoutOf(stage: Stage, account: Account, id: string): SimWorkout | undefined {
  const workout = stage.workouts.get(id);
  return workout?.providerUserId === account.id && !workout.deleted ? workout : undefined;
}

export function hasBasicAuth({ app }: Stage, call: Call): boolean {
  return call.headers.authorization === `Basic ${btoa(`${app.clientId}:${app.clientSecret}`)}`;
}

export function hasClientFields({ app }: Stage, fields: URLSearchParams): boolean {
  return fields.get("client_id") === app.clientId && fields.get("client_secret") === app.clientSecret;
}
