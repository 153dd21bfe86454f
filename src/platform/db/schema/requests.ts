export interface RequestTables {
  /** Each POST that came with an `Idempotency-Key`. */
  requests: {
    /** A hash of the caller and the key. */
    id: string;
    /** The caller, or the person whom the reply tells of. */
    personId: string | null;
    /** Sealed, since it is a hash of a body that may hold a password. */
    fingerprint: string;
    /** Names the one attempt that may commit. */
    attempt: string;
    /** Null once no attempt is under way. */
    leaseUntil: number | null;
    /** Set by the transaction that first changed something. */
    wrote: 0 | 1;
    /** Sealed JSON. Null until there is one, and after an erasure. */
    reply: string | null;
    expiresAt: number;
  };
  /** The athletes whom a reply is about. */
  requestAthletes: { requestId: string; athleteId: string };
}
