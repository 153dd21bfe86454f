import { isoOrNull } from "../platform/clock.ts";
import { labelOf } from "./connections.ts";
import type { ConnectionDeps } from "./deps.ts";
import { isDown, type ProviderState } from "./provider-state.ts";
import { FAULT_OF, type Health, type HealthCode } from "./view.ts";

const SENTENCES: Record<HealthCode, (label: string) => string> = {
  ok: (label) => `${label} is syncing.`,
  quiet: (label) => `${label} is connected, and has had no workout to send in the last week.`,
  unconfirmed: (label) => `${label} has yet to accept these tokens, so they may not work.`,
  reconnectNeeded: (label) => `${label} no longer accepts this connection. Connect again.`,
  permissionMissing: (label) => `${label} is not allowed to share workouts. Allow it there, or connect again.`,
  revoked: (label) => `The athlete removed this app at ${label}, so no workouts arrive. Connect again.`,
  callsFailing: (label) => `The latest calls to ${label} failed. Lapwing is trying again.`,
  providerDown: (label) => `${label} is not answering. Workouts will arrive when it does.`,
  rateLimited: (label) => `${label}'s limit on calls has been reached. Workouts will arrive when it resets.`,
  workoutsFailing: (label) => `Some workouts could not be fetched from ${label}. They will be tried again.`,
  misconfigured: (label) => `${label} refuses this installation's settings. Its operator must correct them.`,
  webhooksMissing: (label) => `${label} is not announcing workouts here, so they arrive late.`,
  storageFailing: (label) => `This installation cannot store files. Workouts from ${label} wait until it can.`,
  turnedOff: (label) => `${label} is turned off in this installation's settings.`,
};

export interface Diagnosis {
  code: HealthCode;
  since?: number | null;
  retryAt?: number | null;
}

export function healthOf(provider: string, { code, since = null, retryAt = null }: Diagnosis): Health {
  const fault = FAULT_OF[code];
  const message = SENTENCES[code](labelOf(provider));
  return { code, canSync: fault === null, fault, message, since: isoOrNull(since), retryAt: isoOrNull(retryAt) };
}

/** Trouble that all of a provider's athletes share. */
export function diagnoseProvider(
  deps: Pick<ConnectionDeps, "providers" | "clock">,
  provider: string,
  state?: ProviderState,
): Diagnosis | undefined {
  if (!deps.providers.has(provider)) return { code: "turnedOff" };
  if (!state) return undefined;
  if (state.storageFailingSince !== null) return { code: "storageFailing", since: state.storageFailingSince };
  if (state.failure === "misconfigured") return { code: "misconfigured", since: state.failingSince };
  if ((state.liveHeldUntil ?? 0) > deps.clock.now()) return { code: "rateLimited", retryAt: state.liveHeldUntil };
  if (isDown(state)) return { code: "providerDown", since: state.failingSince };
  const announces = [null, "active", "unknown"].includes(state.subscriptionState);
  return announces ? undefined : { code: "webhooksMissing" };
}
