import { z } from "zod";

export const CURVE_KINDS = ["power", "speed", "heartRate"] as const;
export type CurveKind = (typeof CURVE_KINDS)[number];

export const ExcludedBests = z
  .array(
    z.strictObject({
      kind: z.enum(CURVE_KINDS).describe("`speed` also stands for the best times over a distance."),
      upToS: z.number().positive().nullable().describe("Efforts that lasted this long or less. Null is all of them."),
    }),
  )
  .max(CURVE_KINDS.length)
  .describe("Efforts that a person has called false. They set no record, and count in no curve or suggestion.");
export type ExcludedBests = z.infer<typeof ExcludedBests>;

export function isExcluded(excluded: ExcludedBests, kind: CurveKind, durationS: number): boolean {
  return excluded.some((one) => one.kind === kind && (one.upToS === null || durationS <= one.upToS));
}
