import type { Json } from "../vocabulary/notice.ts";
import type { Reading } from "../vocabulary/recovery.ts";
import type { Instant } from "../vocabulary/workout.ts";
import type { Session } from "./session.ts";
import type { Period } from "./time.ts";

/** The athlete's time zone, for a provider that leaves it out. */
export interface Zone {
  offsetS(instant: Instant): number;
}

/** What a provider has said of some nights. */
export interface NightsFound {
  readings: Reading[];
  /** `pushed`: versions, which compete by rank. `current`: the state now, which replaces what it said before. */
  mode: "pushed" | "current";
  /** With `current`: on these dates it has nothing but these readings. */
  covers?: { from: string; to: string } | undefined;
  /** A standing value, such as a profile's weight. It is a reading only if it differs from the one before. */
  ifChanged?: Reading | undefined;
  /** Part of the night was not ready, and is worth asking for again. */
  unfinished?: boolean;
}

export interface NightsPage extends NightsFound {
  next: Json | null;
  /** How long to leave before the next page. */
  restMs?: number;
  /** The provider would not give the past: a sentence for the athlete. */
  shortfall?: string;
}

/** `missed` means that webhooks cannot have brought the period's nights: it is history, or Lapwing was not listening. */
export type NightsWanted = Period & { missed: boolean };

/** Sleep, overnight HRV, resting heart rate and weight. `fetch` and `page` throw `ProviderError`. */
export interface Nights {
  /** Reads a notice's `pushed`, and calls no one. Only a provider that pushes its data has it. */
  read?(pushed: Json, zone: Zone): Reading[];
  /** Follows a notice's `ask`. Only a provider that sends those has it. */
  fetch?(session: Session, ask: Json, zone: Zone): Promise<NightsFound>;
  /** Start with a null cursor, and keep the period the same. It allows for late uploads itself. */
  page(session: Session, wanted: NightsWanted, cursor: Json | null, zone: Zone): Promise<NightsPage>;
  /** How many days back it can be asked. Null where no limit is known. */
  reachDays: number | null;
  /** How often to ask each connection for what webhooks missed. */
  everyMs: number;
  /** Its consent page must be visited again, for the permission. */
  asksAgain?: true;
  /** What the athlete should do when nights are refused. */
  ifForbidden: string;
  /** What the operator should do, where the app needs leave of its own for nights. */
  ifMisconfigured?: string;
}
