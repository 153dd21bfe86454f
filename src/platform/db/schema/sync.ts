import type { Generated } from "kysely";

export interface SyncTables {
  /** Never pruned: it is what stops an old notice from counting again. */
  registry: {
    athleteId: string;
    source: string;
    itemId: string;
    /** The last completed revision of each part. */
    summaryRevision: number | null;
    fileRevision: number | null;
    /** A tombstone: the provider confirmed that the item is gone. */
    deletedAt: number | null;
    /** Set while the item is being processed. The claim is live for as long as this job group's lease is. */
    claimGroup: string | null;
    claimFence: string | null;
    /** How often a provider's list has sent us back for an item that was left unfinished. */
    relisted: number | null;
  };
  /** News of users we do not know, who may be in the middle of connecting. */
  heldNotices: {
    id: Generated<number>;
    provider: string;
    providerUserId: string;
    notice: string;
    receivedAt: number;
  };
}
