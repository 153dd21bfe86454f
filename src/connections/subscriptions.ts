import { ProviderError } from "../providers/errors.ts";
import type { Addresses, Provider } from "../providers/provider.ts";
import { catchUpAfterDowntime } from "./checks.ts";
import type { ConnectionDeps } from "./deps.ts";
import { saveProviderState } from "./provider-state.ts";

export function addressesOf({ settings: { publicUrl } }: ConnectionDeps, provider: string): Addresses {
  return { webhookUrl: `${publicUrl}/webhooks/${provider}`, redirectUri: `${publicUrl}/oauth/${provider}/callback` };
}

/** The lines are for the operator's eyes, and may hold a secret. Throws `ProviderError`. */
export async function setUpSubscription(deps: ConnectionDeps, provider: Provider): Promise<string[]> {
  if (!provider.subscription) return [`${provider.label} is polled, so there is nothing to set up.`];
  const lines = await provider.subscription.setUp(addressesOf(deps, provider.name));
  // Nothing may come between the operator and a secret that is shown only once.
  await Promise.allSettled([
    saveProviderState(deps.db, provider.name, { subscriptionState: null, subscriptionNote: null }),
    catchUpAfterDowntime(deps, provider),
  ]);
  return lines;
}

/** Switches a subscription back on, or adds the events it lacks. One that points elsewhere may be another installation's, and is left alone. */
export async function tendSubscription(deps: ConnectionDeps, name: string): Promise<void> {
  const provider = deps.providers.get(name);
  if (!provider?.subscription) return;
  try {
    const { state, message, incomplete } = await provider.subscription.check(addressesOf(deps, name));
    await saveProviderState(deps.db, name, { subscriptionState: state, subscriptionNote: message });
    if (state === "inactive" || incomplete) await setUpSubscription(deps, provider);
    if (state === "missing" || state === "elsewhere") deps.log.warn({ provider: name }, message);
  } catch (error) {
    if (!(error instanceof ProviderError)) throw error;
    deps.log.warn({ provider: name }, error.message);
  }
}
