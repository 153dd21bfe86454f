export interface RecoveryTables {
  /** Gives an id to each date that has a reading, so that the change feed's tombstones need name no date. */
  nights: { id: string; athleteId: string; date: string };
  /** A row for each version that a source has sent. */
  readings: {
    athleteId: string;
    date: string;
    source: string;
    measure: string;
    /** Of its content, by which a repeat is known. */
    hash: string;
    value: number;
    method: string;
    /** JSON list of numbers. */
    rank: string;
    startTime: number | null;
    endTime: number | null;
    /** Its place among the versions of this measure, day and source, by first arrival. */
    arrival: number;
    /** Set on the one of those versions that is the source's word. */
    stands: 0 | 1;
  };
}
