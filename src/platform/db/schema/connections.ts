export interface ConnectionTables {
  connections: {
    id: string;
    athleteId: string;
    provider: string;
    providerUserId: string;
    /** `only` for an athlete's first source. Where several are allowed, each further one has its provider's name. */
    slot: string;
    /** Sealed JSON. */
    tokens: string;
    /** Changes whenever new tokens are stored, so that no one acts on the fate of old ones. */
    tokensId: string;
    renewedAt: number;
    /** The lease of whoever is refreshing the tokens. */
    renewingUntil: number | null;
    renewalRefusedAt: number | null;
    connectedAt: number;
    /** Why it is paused. */
    trouble: "reconnectNeeded" | "permissionMissing" | null;
    troubleSince: number | null;
    troubleNote: string | null;
    /** The start of the last check that passed. Reconciliation goes on from here. */
    checkedAt: number | null;
    nextCheckAt: number;
    syncAskedAt: number | null;
    historyState: "listing" | "importing" | "done" | "failed";
    historyFrom: number;
    /** The count of stored workouts in the last progress event. */
    historyAnnounced: number;
    /** Workouts that have been listed, and wait for their turn to be queued. */
    historyUnqueued: number;
    historyShortfall: string | null;
  };
  /** Times when a connection was broken. A row goes once a catch-up has covered it. */
  syncGaps: {
    id: string;
    athleteId: string;
    provider: string;
    beganAt: number;
    endedAt: number | null;
    /** The provider will never give what it received in this time. */
    lost: 0 | 1;
  };
  /** What all workers share about one provider. A provider with no row has had no trouble. */
  providerStates: {
    provider: string;
    /** JSON of its rate windows as last stated. */
    windows: string | null;
    /** The provider refused a call for its rate: live work waits until the one, and all else until the other. */
    liveHeldUntil: number | null;
    bulkHeldUntil: number | null;
    /** How every call has ended since `failingSince`. */
    failure: "transient" | "misconfigured" | null;
    failureNote: string | null;
    failingSince: number | null;
    failedAt: number | null;
    subscriptionState: "active" | "inactive" | "missing" | "elsewhere" | "unknown" | null;
    subscriptionNote: string | null;
    subscriptionDueAt: number | null;
    /** When Lapwing was last known to be running with this provider on. */
    watchedAt: number | null;
  };
  connectLinks: {
    tokenHash: string;
    athleteId: string;
    /** Null leaves the choice to the athlete. */
    provider: string | null;
    returnUrl: string | null;
    expiresAt: number;
    /** Of the trip to a consent page that is under way. */
    stateHash: string | null;
    /** Sealed JSON. */
    trip: string | null;
  };
}

export const CONNECTION_SCHEMA = `
create table connections (
  id text primary key,
  athlete_id text not null references athletes on delete cascade,
  provider text not null,
  provider_user_id text not null,
  slot text not null,
  tokens text not null,
  tokens_id text not null,
  renewed_at bigint not null,
  renewing_until bigint,
  renewal_refused_at bigint,
  connected_at bigint not null,
  trouble text,
  trouble_since bigint,
  trouble_note text,
  checked_at bigint,
  next_check_at bigint not null,
  sync_asked_at bigint,
  history_state text not null,
  history_from bigint not null,
  history_announced integer not null,
  history_unqueued integer not null,
  history_shortfall text,
  unique (athlete_id, slot),
  unique (athlete_id, provider),
  unique (provider_user_id, provider)
);
create index connections_to_check on connections (provider, next_check_at);

create table sync_gaps (
  id text primary key,
  athlete_id text not null references athletes on delete cascade,
  provider text not null,
  began_at bigint not null,
  ended_at bigint,
  lost integer not null
);
create index sync_gaps_of_athlete on sync_gaps (athlete_id, provider);

create table provider_states (
  provider text primary key,
  windows text,
  live_held_until bigint,
  bulk_held_until bigint,
  failure text,
  failure_note text,
  failing_since bigint,
  failed_at bigint,
  subscription_state text,
  subscription_note text,
  subscription_due_at bigint,
  watched_at bigint
);

create table connect_links (
  token_hash text primary key,
  athlete_id text not null references athletes on delete cascade,
  provider text,
  return_url text,
  expires_at bigint not null,
  state_hash text unique,
  trip text
);
create index connect_links_of_athlete on connect_links (athlete_id);
`;
