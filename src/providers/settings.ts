import type { Instant } from "../vocabulary/workout.ts";
import type { Provider, ProviderFacts } from "./provider.ts";
import type { Report } from "./surprises.ts";
import type { Transport } from "./transport.ts";

export type Environment = Record<string, string | undefined>;

export interface ProviderContext {
  now(): Instant;
  /** Replaces the network, for a simulation in the same process. */
  transport?: Transport;
  /** Comes before every call, and may forbid it by throwing. */
  gate?(): Promise<void>;
  report?: Report;
}

interface Endpoints {
  /** With no slash at the end. */
  apiUrl: string;
  /** A definition may give this and the next as a path, which then follows the API wherever it is pointed. */
  tokenUrl: string;
  authorizeUrl: string;
}

/** The settings that every provider has, and a way to read its own. Keys leave out `LAPWING_NAME_`. */
export interface Settings extends Endpoints {
  clientId: string;
  clientSecret: string;
  /** The setting's name in full. */
  nameOf(key: string): string;
  optional(key: string): string | undefined;
  /** Reports a missing value and returns "": a provider with problems is never used. */
  required(key: string): string;
  /** An http(s) address, with no slash at the end. */
  address(key: string, fallback: string): string;
  /** `fault` follows the setting's name: "is not a number. Correct it". */
  report(key: string, fault: string): void;
}

/** What a provider's folder gives to the list. */
export interface ProviderDefinition {
  facts: ProviderFacts;
  endpoints: Endpoints;
  create(settings: Settings, context: ProviderContext): Omit<Provider, keyof ProviderFacts>;
}

/** Null when the provider is off. Whatever is wrong, now or in a later read, is added to `problems`. */
export function readSettings(
  env: Environment,
  { facts, endpoints }: ProviderDefinition,
  problems: string[],
): Settings | null {
  const prefix = `LAPWING_${facts.name.toUpperCase()}_`;
  // A value pasted from a portal or mounted from a file often ends in a newline.
  const optional = (key: string): string | undefined => env[prefix + key]?.trim() || undefined;

  function report(key: string, fault: string): void {
    problems.push(`${prefix}${key} ${fault}, or unset ${prefix}CLIENT_ID to turn ${facts.label} off.`);
  }

  function required(key: string): string {
    const value = optional(key);
    if (!value) report(key, "is missing. Set it");
    return value ?? "";
  }

  function address(key: string, fallback: string): string {
    const url = URL.parse(optional(key) ?? fallback);
    if (url && /^https?:$/.test(url.protocol) && url.href === url.origin + url.pathname) {
      return url.href.replace(/\/+$/, "");
    }
    report(key, `must be an http(s) address with no query or password, such as ${fallback}. Correct it`);
    return fallback;
  }

  const clientId = optional("CLIENT_ID");
  if (!clientId) return null;
  const apiUrl = address("API_URL", endpoints.apiUrl);
  const inFull = (endpoint: string): string => (endpoint.startsWith("/") ? apiUrl + endpoint : endpoint);
  return {
    clientId,
    clientSecret: required("CLIENT_SECRET"),
    apiUrl,
    tokenUrl: address("TOKEN_URL", inFull(endpoints.tokenUrl)),
    authorizeUrl: address("AUTHORIZE_URL", inFull(endpoints.authorizeUrl)),
    nameOf: (key) => prefix + key,
    optional,
    required,
    address,
    report,
  };
}
