export interface MailTables {
  /** Someone who has chosen nothing has no row. */
  mailChoices: {
    personId: string;
    resets: 0 | 1;
    comments: 0 | 1;
    digest: 0 | 1;
    digestHour: number;
    timeZone: string | null;
    language: "en" | "es" | null;
    /** JSON list of the health details that their mail may hold. */
    details: string;
  };
  /** Who has been asked to confirm the address that they have now, or has done so. */
  mailAddresses: { personId: string; confirmed: 0 | 1 };
  /** Addresses that want no invitations. They need not have an account. */
  mailStops: { addressHash: string };
  /** Who is owed which mail. What it says is worked out when it is sent, and never stored. */
  mails: {
    id: string;
    kind: "invitations" | "resets" | "comments" | "digest" | "confirmations";
    /** The reader of comments, a digest or a confirmation. */
    personId: string | null;
    /** What an invitation hands over. Null once that link has been replaced. */
    linkId: string | null;
    /** Sealed. Where an invitation or a reset was asked for, until the mail has ended. */
    address: string | null;
    language: "en" | "es" | null;
    /** The reader's local date, for a digest. */
    date: string | null;
    createdAt: number;
    /** When it was sent, or found to be unwanted. */
    endedAt: number | null;
  };
  calendarFeeds: {
    id: string;
    athleteId: string;
    /** One of the two is set. The feed shows what its maker may see. */
    madeBy: string | null;
    madeWithKey: string | null;
    hash: string;
    /** Lets its maker see the address again. */
    sealedToken: string;
    language: "en" | "es";
    notes: 0 | 1;
    createdAt: number;
  };
}
