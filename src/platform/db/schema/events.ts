export interface EventTables {
  events: {
    /** Its place in the log, in the order of commit. */
    position: number;
    type: string;
    /** Null for `athlete.deleted`, which outlives its athlete and names them in `data`. */
    athleteId: string | null;
    data: string;
    /** JSON list of the recordings that `data` describes, by which it is erased with them. Null if there are none. */
    mentions: string | null;
    createdAt: number;
  };
  /** A row for each object that there has ever been. It references nothing, and so outlives erasure as a tombstone. */
  changes: {
    kind: string;
    id: string;
    athleteId: string;
    /** Of its last change, in the log's numbering. */
    position: number;
    deleted: 0 | 1;
  };
  /** `head` is the last position given. Each durable reader keeps its own place under its own name. */
  eventCursors: { name: string; position: number };
}
