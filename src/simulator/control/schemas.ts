import { z } from "zod";
import { FAULT_KINDS } from "../core/faults.ts";
import { SLEEP_KINDS } from "../core/night.ts";
import { CALL_KINDS } from "../core/wire.ts";
import { SPORTS } from "../fit/terms.ts";

// The control page posts forms, where every value is text.
const flag = z.union([z.boolean(), z.stringbool()]);
const upTo = (most: number): z.ZodCoercedNumber => z.coerce.number().positive().max(most);
const seconds = upTo(48 * 3600);
const intensity = upTo(3);

export const userBody = z.strictObject({ name: z.string().max(200).optional(), connected: flag.default(false) });

export const userRef = z.strictObject({ providerUserId: z.string() });

export const permissionsBody = userRef.extend({ permissions: z.array(z.string()) });

export const workoutBody = z
  .strictObject({
    sport: z.enum([...SPORTS, "triathlon"]),
    start: z.iso.datetime({ offset: true }),
    durationS: seconds,
    intensity,
    intervals: z.strictObject({ count: upTo(200), workS: seconds, restS: seconds, intensity }),
    pauses: z.array(z.strictObject({ atS: seconds, forS: seconds })).max(200),
    lapS: seconds,
    utcOffsetS: z.coerce.number().int().min(-86_399).max(86_399),
    device: z.string().max(100),
    name: z.string().max(200),
    sportCode: z.string().max(100),
    indoor: flag,
    power: flag,
    heartRate: flag,
    manual: flag,
    private: flag,
    seed: z.coerce.number().int(),
    fileBase64: z.base64(),
  })
  .partial()
  .extend({ providerUserId: z.string(), announce: flag.default(true) });

export const nightBody = z
  .strictObject({
    date: z.iso.date(),
    kind: z.enum(SLEEP_KINDS),
    sleepS: seconds,
    awakeS: z.coerce.number().min(0).max(86_400),
    hrvMs: upTo(1000).nullable(),
    restingHr: upTo(1000).nullable(),
    weightKg: upTo(1000).nullable(),
    utcOffsetS: z.coerce.number().int().min(-86_399).max(86_399),
  })
  .partial()
  .extend({ providerUserId: z.string(), announce: flag.default(true) });

export const workoutRef = z.strictObject({ id: z.string() });

export const editBody = workoutRef.extend(
  z
    .object({ name: z.string().max(200), sport: z.enum(SPORTS), private: flag, distanceM: upTo(1e7), activeS: seconds })
    .partial().shape,
);

export const faultBody = z
  .strictObject({
    on: z.enum(CALL_KINDS),
    providerUserId: z.string(),
    times: upTo(1e9).int(),
    forMs: upTo(1e12),
    ms: upTo(2 ** 31 - 1),
    status: upTo(599).int().min(200),
    field: z.string().max(100),
    copies: upTo(1000).int(),
  })
  .partial()
  .extend({ kind: z.enum(FAULT_KINDS) });

export const limitsBody = z.record(z.string(), z.coerce.number().int().nonnegative());
