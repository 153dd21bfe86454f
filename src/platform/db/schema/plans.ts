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
    /** JSON of its pairing, which is wholly derived from plans, activities and manual links. */
    link: string | null;
  };
  /** A person's word that a plan and a recording do, or do not, belong together. Ids sort by age. */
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
    /** The author, unless that is a key. What a person wrote goes with their account. */
    personId: string | null;
    authorName: string;
    text: string;
    createdAt: number;
  };
  commentedRecordings: {
    commentId: string;
    recordingId: string;
  };
}
