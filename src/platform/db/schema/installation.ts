import type { Generated } from "kysely";

export interface InstallationTables {
  /** One row, by which a process finds out that it has the same secret and the same blob store as the others. */
  installation: {
    one: 1;
    /** The key of a blob that only this installation's store holds. */
    markerKey: string;
    /** Any text, sealed. */
    secretCheck: string;
    /** Counted up to find out whether the database takes writes. */
    probes: Generated<number>;
    /** Where it was last served, or restored. */
    publicUrl: string | null;
    /** The database that this row was last served from. A copy of it has another id. */
    databaseId: string | null;
    /** The address of the installation that it was restored or copied from, until it is known not to be a copy. See `hold.ts`. */
    restoredFrom: string | null;
    /** Names this history of the data. A restore begins another, since the original may have gone on differently. */
    epoch: string;
    /** The position in the event log at which the epoch began. */
    epochFrom: Generated<number>;
  };
}
