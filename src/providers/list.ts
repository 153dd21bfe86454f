import { coros } from "./coros/coros.ts";
import { garmin } from "./garmin/garmin.ts";
import { polar } from "./polar/polar.ts";
import type { Provider, ProviderFacts } from "./provider.ts";
import { type Environment, type ProviderContext, type ProviderDefinition, readSettings } from "./settings.ts";
import { strava } from "./strava/strava.ts";
import type { Surprise } from "./surprises.ts";
import { suunto } from "./suunto/suunto.ts";
import { wahoo } from "./wahoo/wahoo.ts";

const DEFINITIONS: ProviderDefinition[] = [garmin, polar, strava, suunto, wahoo, coros];

/** Every provider that Lapwing knows, on or off. */
export const PROVIDER_FACTS: readonly ProviderFacts[] = DEFINITIONS.map(({ facts }) => facts);

/** Undefined for a source that is not a provider, such as an upload. */
export function factsOf(source: string): ProviderFacts | undefined {
  return PROVIDER_FACTS.find(({ name }) => name === source);
}

export interface Surroundings extends Omit<ProviderContext, "report"> {
  onSurprise?(provider: string, surprise: Surprise): void;
}

/** The providers that are on and well set, and for the others that are on, what the operator must put right. */
export function configureProviders(
  env: Environment,
  { onSurprise, ...shared }: Surroundings,
): { providers: Provider[]; problems: string[] } {
  const providers: Provider[] = [];
  const problems: string[] = [];
  for (const definition of DEFINITIONS) {
    const problemsBefore = problems.length;
    const settings = readSettings(env, definition, problems);
    if (!settings) continue;
    const report = onSurprise && ((surprise: Surprise) => onSurprise(definition.facts.name, surprise));
    const context = { ...shared, report };
    const provider = { ...definition.facts, ...definition.create(settings, context) };
    if (problems.length === problemsBefore) providers.push(provider);
  }
  return { providers, problems };
}
