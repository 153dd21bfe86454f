export interface ImportTables {
  imports: {
    id: string;
    athleteId: string;
    name: string;
    state: "receiving" | "unpacking" | "importing" | "done" | "failed";
    /** JSON: each file that was handed over, and where its bytes lie. Emptied once nothing will read them. */
    uploads: string;
    /** The size of the blobs that they lie in. */
    blockBytes: number;
    /** JSON: the place of the last file that has a row, from which unpacking resumes. */
    place: string;
    /** The share that is unpacked, from 0 to 1. */
    unpacked: number;
    /** JSON: how many files have each result. */
    counts: string;
    createdAt: number;
    /** When an event last told of it. */
    announcedAt: number;
    finishedAt: number | null;
    /** When it first stopped early. */
    failedAt: number | null;
  };
  importFiles: {
    importId: string;
    /** From 1, in the order they were found. */
    position: number;
    path: string;
    result: string;
    recordingId: string | null;
    /** The export's own id for the workout, if an index lists it. */
    listedId: string | null;
    /** It adds to a recording that was there before. */
    updates: 0 | 1;
    /** A code, and a sentence, for why it was skipped or failed. */
    reason: string | null;
    cause: string | null;
  };
}
