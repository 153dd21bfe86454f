export type LinkKind = "setup" | "join" | "claim" | "invite" | "reset";

/** `people`, `credentials` and `sessions` have the columns that better-auth asks for, with its ISO 8601 times. */
export interface AccountTables {
  people: {
    id: string;
    name: string;
    /** In lower case. Nobody has proved that it is theirs. */
    email: string;
    admin: 0 | 1;
    coach: 0 | 1;
    language: "en" | "es" | null;
    units: "metric" | "imperial" | null;
    createdAt: string;
    updatedAt: string;
  };
  credentials: {
    id: string;
    userId: string;
    accountId: string;
    providerId: "credential";
    password: string;
    createdAt: string;
    updatedAt: string;
  };
  sessions: {
    id: string;
    userId: string;
    /** Of no use by itself: the cookie also holds its signature under the installation's secret. */
    token: string;
    expiresAt: string;
    createdAt: string;
    updatedAt: string;
  };
  /** The person whose own profile this is. An athlete with no row here is unclaimed. */
  profileOwners: { athleteId: string; personId: string };
  coaching: {
    athleteId: string;
    coachId: string;
    since: number;
    /** Null until the athlete agrees, as when the coach made the profile. */
    consentedAt: number | null;
  };
  /** A group that a key made has no coach. */
  athleteGroups: { id: string; coachId: string | null; name: string };
  groupMembers: { groupId: string; athleteId: string };
  links: {
    id: string;
    kind: LinkKind;
    /** A link replaces the one before it in the same slot. */
    slot: string;
    hash: string;
    /** Lets a join link or the setup link be shown again. */
    sealedToken: string;
    /** A link goes with the person or the key that made it. */
    madeBy: string | null;
    madeWithKey: string | null;
    /** Whose password a reset link sets. */
    personId: string | null;
    /** The profile that a claim link hands over. */
    athleteId: string | null;
    /** The roles that an invitation gives. */
    admin: 0 | 1;
    coach: 0 | 1;
    note: string | null;
    expiresAt: number;
  };
  /** How often this person's open pages have been told to read everything again. */
  refreshes: { personId: string; count: number };
  /** Attempts that failed or are under way, by a hash of the account, the network address or both. */
  attempts: { subject: string; count: number; endsAt: number };
  athleteTokens: { id: string; athleteId: string; keyId: string; hash: string; readOnly: 0 | 1; expiresAt: number };
  apiKeys: {
    id: string;
    name: string;
    /** SHA-256 of the key, which is shown once and never stored. */
    hash: string;
    endsWith: string;
    readOnly: 0 | 1;
    createdAt: number;
  };
}
