/**
 * `live` is today's workouts. `bulk` is history, imports and re-scoring, which must never hold those up.
 * `outbound` is deliveries to other people's servers, which may be slow or dead, and nights, since no workout waits there.
 */
export const LANES = ["live", "bulk", "outbound"] as const;

export type Lane = (typeof LANES)[number];
