import { coros } from "./coros/coros.ts";
import { garmin } from "./garmin/garmin.ts";
import { garminPersonal } from "./garmin-personal/garmin-personal.ts";
import { intervals } from "./intervals/intervals.ts";
import { polar } from "./polar/polar.ts";
import type { Provider, ProviderFacts } from "./provider.ts";
import {
  type Adapter,
  type Environment,
  type KeyedDefinition,
  type ProviderContext,
  type ProviderDefinition,
  readApp,
  type SettingsReader,
  settingsReader,
} from "./settings.ts";
import { strava } from "./strava/strava.ts";
import type { Surprise } from "./surprises.ts";
import { suunto } from "./suunto/suunto.ts";
import { wahoo } from "./wahoo/wahoo.ts";

type Definition = ProviderDefinition | KeyedDefinition;

const DEFINITIONS: Definition[] = [garmin, polar, strava, suunto, wahoo, coros, intervals, garminPersonal];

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
    const report = onSurprise && ((surprise: Surprise) => onSurprise(definition.facts.name, surprise));
    const adapter = adapterOf(definition, settingsReader(env, definition.facts, problems), { ...shared, report });
    if (adapter && problems.length === problemsBefore) providers.push({ ...definition.facts, ...adapter });
  }
  return { providers, problems };
}

function adapterOf(definition: Definition, settings: SettingsReader, context: ProviderContext): Adapter | null {
  if ("createKeyed" in definition) return definition.createKeyed(settings, context);
  const app = readApp(settings, definition.facts.label, definition.endpoints);
  return app && definition.create(app, context);
}
