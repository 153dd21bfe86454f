/**
 * What people say about activities names recordings, whose ids outlast merges and splits. Like an override, it does
 * not reference them, and so outlives their removal and return.
 */
export interface PlanTables {
  plans: {
    id: string;
    athleteId: string;
    date: string;
    sport: string;
    name: string | null;
    notes: string | null;
    durationS: number | null;
    distanceM: number | null;
    load: number | null;
    /** The steps as text: as it was typed, or else written from them. */
    workout: string | null;
    /** JSON. Where it is set, the three amounts are worked out from it and from the athlete's thresholds. */
    steps: string | null;
    /** JSON of what came of working them out. */
    figuring: string | null;
    /** JSON of its pairing, which is wholly derived from plans, activities and manual links. */
    link: string | null;
    /** JSON of how it stands at each provider that it is sent to. */
    sending: string | null;
    /** For a copy: names the plan it was made from and how many days on, whatever has become of either since. */
    copyKey: string | null;
    /** The id that the calling application knows it by. */
    externalId: string | null;
    /** Plans with the same assignment and entry are one workout, given to several athletes. */
    assignmentId: string | null;
    /** Not a reference: a plan outlasts its programme. */
    programmeId: string | null;
    entryId: string | null;
    /** What it asks for was changed for this athlete alone. */
    adjusted: 0 | 1;
  };
  /** One that a key made has no coach. */
  libraryWorkouts: {
    id: string;
    coachId: string | null;
    name: string;
    sport: string;
    notes: string | null;
    workout: string;
    /** JSON. */
    steps: string;
    /** The name, notes and text, in lower case and without accents or signs. */
    search: string;
  };
  /** A person's word, or a device's, that a plan and a recording do, or do not, belong together. Ids sort by age. */
  manualLinks: {
    id: string;
    planId: string;
    recordingId: string;
    linked: 0 | 1;
  };
  comments: {
    id: string;
    athleteId: string;
    authorId: string;
    /** Null for a key, and once an admin has removed the account. Someone who erases themselves takes their words. */
    personId: string | null;
    /** Shown when there is no account to read the name from. */
    authorName: string;
    /** Not a reference, so that a plan whose deletion is undone has its comments still. */
    planId: string | null;
    text: string;
    createdAt: number;
  };
  /** A comment, for each person who saw its athlete when it was written. It goes some time after it is read. */
  inboxEntries: {
    personId: string;
    commentId: string;
    readAt: number | null;
    /** The mail that tells of it. */
    mailId: string | null;
  };
  commentedRecordings: {
    commentId: string;
    recordingId: string;
  };
}
