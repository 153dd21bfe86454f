import { jobKind, type Lease } from "../jobs/job.ts";
import { HOUR } from "../platform/clock.ts";
import type { NightsWanted } from "../providers/nights.ts";
import type { Period } from "../providers/time.ts";
import type { Json, WorkoutNotice } from "../vocabulary/notice.ts";
import type { Source } from "./connections.ts";

/** Whatever must follow a new connection: news that was held for it, and its history. */
export const CONNECTED = jobKind<{ connectionId: string }>("connected");

export interface Listing {
  connectionId: string;
  /** With the next, absent for the listing that a connection begins with. */
  listingId?: string | null | undefined;
  period?: Period;
  cursor: Json | null;
  pages: number;
  /** From when the pages so far have given everything, or null. Not set before the first. */
  wholeFrom?: number | null;
  /** A job of 0.1.0 carries what the pages before it listed. */
  found?: WorkoutNotice[];
}

/** A job for each page, since some providers answer a request only once. */
export const LIST_HISTORY = jobKind<Listing>("list-history");

export interface NightsListing extends Source {
  connectionId: string;
  /** Both are absent for the first page, which works out the period when it runs. */
  wanted?: NightsWanted;
  cursor?: Json;
}

export const CATCH_UP_NIGHTS = jobKind<NightsListing>("catch-up-nights");

/** As much of a workout's job as is read here. `sync/` queues and runs it. */
export const WORKOUT_NEWS = jobKind<Source & { notice: WorkoutNotice }>("sync");

/** Asks the provider whether the grant stands, and for what its webhooks may have missed. */
export const CHECK_CONNECTION = jobKind<{ connectionId: string; askedAt: number }>("check-connection");

/** Gives a grant back to its provider. `sealed` holds the account and its tokens. */
export const REVOKE_GRANT = jobKind<{ provider: string; sealed: string }>("revoke-grant");

/** Removes all that a source supplied, once the jobs that were running under these leases have ended. */
export const ERASE_SOURCE = jobKind<Source & { running: Lease[] }>("erase-source", { deadlineMs: HOUR });

export const CHECK_SUBSCRIPTION = jobKind<{ provider: string }>("check-subscription");

/** Brings a provider's calendar into line with the athlete's plans. */
export const PUBLISH_PLANS = jobKind<Source>("publish-plans");
