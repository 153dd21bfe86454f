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
  };
}
