/**
 * `live` is today's workouts. `bulk` is history, imports and re-scoring, which must never hold those up.
 * `outbound` is deliveries to other people's servers, which may be slow or dead.
 * `nights` is sleep and HRV, which a whole club sends within an hour, and which nothing else must wait for.
 */
export const LANES = ["live", "bulk", "outbound", "nights"] as const;

export type Lane = (typeof LANES)[number];
