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

/** Reads one provider's settings. Keys leave out `LAPWING_NAME_`. */
export interface SettingsReader {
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

/** The settings of an OAuth app. */
export interface Settings extends SettingsReader, Endpoints {
  clientId: string;
  clientSecret: string;
}

export type Adapter = Omit<Provider, keyof ProviderFacts>;

/** What a provider's folder gives to the list. It is on once its app has a client id. */
export interface ProviderDefinition {
  facts: ProviderFacts;
  endpoints: Endpoints;
  create(settings: Settings, context: ProviderContext): Adapter;
}

/** The same for a provider that needs no app. It gives null when its settings leave it off. */
export interface KeyedDefinition {
  facts: ProviderFacts;
  createKeyed(settings: SettingsReader, context: ProviderContext): Adapter | null;
}

/** Whatever is wrong with a setting that is read is added to `problems`. */
export function settingsReader(env: Environment, { name }: ProviderFacts, problems: string[]): SettingsReader {
  const nameOf = (key: string): string => `LAPWING_${name.toUpperCase().replaceAll("-", "_")}_${key}`;
  // A value pasted from a portal or mounted from a file often ends in a newline.
  const optional = (key: string): string | undefined => env[nameOf(key)]?.trim() || undefined;
  return readerOf({ nameOf, optional, report: (key, fault) => void problems.push(`${nameOf(key)} ${fault}.`) });
}

function readerOf({ nameOf, optional, report }: Omit<SettingsReader, "required" | "address">): SettingsReader {
  return {
    nameOf,
    optional,
    report,
    required(key) {
      const value = optional(key);
      if (!value) report(key, "is missing. Set it");
      return value ?? "";
    },
    address(key, fallback) {
      const url = URL.parse(optional(key) ?? fallback);
      if (url && /^https?:$/.test(url.protocol) && url.href === url.origin + url.pathname) {
        return url.href.replace(/\/+$/, "");
      }
      report(key, `must be an http(s) address with no query or password, such as ${fallback}. Correct it`);
      return fallback;
    },
  };
}

/** Null when there is no app. `label` names what would be off without it. */
export function readApp(reader: SettingsReader, label: string, endpoints: Endpoints): Settings | null {
  const clientId = reader.optional("CLIENT_ID");
  if (!clientId) return null;
  const orOff = `or unset ${reader.nameOf("CLIENT_ID")} to turn ${label} off`;
  const settings = readerOf({ ...reader, report: (key, fault) => reader.report(key, `${fault}, ${orOff}`) });
  const apiUrl = settings.address("API_URL", endpoints.apiUrl);
  const inFull = (endpoint: string): string => (endpoint.startsWith("/") ? apiUrl + endpoint : endpoint);
  return {
    ...settings,
    clientId,
    clientSecret: settings.required("CLIENT_SECRET"),
    apiUrl,
    tokenUrl: settings.address("TOKEN_URL", inFull(endpoints.tokenUrl)),
    authorizeUrl: settings.address("AUTHORIZE_URL", inFull(endpoints.authorizeUrl)),
  };
}
