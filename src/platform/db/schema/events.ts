export interface EventTables {
  events: {
    /** Its place in the log, in the order of commit. */
    position: number;
    type: string;
    athleteId: string;
    data: string;
    /** JSON list of the recordings that `data` describes, by which it is erased with them. Null if there are none. */
    mentions: string | null;
    createdAt: number;
  };
  /** `head` is the last position given. Each durable reader keeps its own place under its own name. */
  eventCursors: { name: string; position: number };
}
