import { isInteger, isSafeNumber, parse, stringify } from "lossless-json";
import { z } from "zod";
import { cut } from "../vocabulary/text.ts";
import { LONGEST } from "../vocabulary/workout.ts";
import { ProviderError, WebhookRefused } from "./errors.ts";
import { type Report, unreadFields } from "./surprises.ts";
import type { HttpReply } from "./transport.ts";

const utf8 = new TextDecoder();
const LONGEST_LINK = 4000;
const LONG_INTEGER = /[:,[]\s*\d{16}/;

/** Undefined when the bytes are not JSON. An integer too long for a number comes back as text. */
export function parseJson(bytes: Uint8Array): unknown {
  const source = utf8.decode(bytes);
  try {
    // The lossless parser is much the slower, so it reads only what the native one would round.
    return LONG_INTEGER.test(source) ? parse(source, null, numberOrLongId) : JSON.parse(source);
  } catch {
    return undefined;
  }
}

/** Writes a `bigint` as a bare number, which is how a long id goes back. */
export function stringifyJson(value: unknown): string | undefined {
  return stringify(value);
}

function numberOrLongId(digits: string): number | string {
  return isInteger(digits) && !isSafeNumber(digits) ? digits : Number(digits);
}

/** A webhook's body, once it is known to be genuine. */
export function readEvent(body: Buffer): Record<string, unknown> {
  const event = parseJson(body);
  if (typeof event !== "object" || event === null || Array.isArray(event)) {
    throw new WebhookRefused(400, "The body is not a JSON object.");
  }
  return event as Record<string, unknown>;
}

/** Keeps what it can of `value`, and reports each field that it could not read. Undefined if it can keep nothing. */
export function readLeniently<T>(
  schema: z.ZodType<T>,
  value: unknown,
  subject: string,
  report?: Report,
): T | undefined {
  if (report) for (const field of unreadFields(schema, value, subject)) report(field);
  return schema.safeParse(value).data;
}

/**
 * A reply's body. One that makes no sense is most often a gateway's error page, so it is worth another attempt. Read
 * a list as `z.array(orNull(entry))`, so that one bad entry does not cost it the others.
 */
export function readReply<T>(schema: z.ZodType<T>, reply: Pick<HttpReply, "body" | "report">, subject: string): T {
  const value = parseJson(reply.body);
  const read = readLeniently(schema, value, subject, value === undefined ? undefined : reply.report);
  if (read !== undefined) return read;
  const field = cut(schema.safeParse(value).error?.issues[0]?.path.join(".") ?? "", 120);
  throw new ProviderError({ kind: "transient" }, `${subject} could not be read${field ? ` at "${field}"` : ""}.`);
}

/** An event's type, fit to be counted and logged. */
export function eventType(value: unknown): string {
  return typeof value === "string" && /^[\w.-]{1,64}$/.test(value) ? value : "unknown";
}

/** The items that fit the schema: one bad entry does not cost a list the others. */
export function readable<T>(schema: z.ZodType<T>, items: unknown[]): T[] {
  return items.flatMap((item) => {
    const result = schema.safeParse(item);
    return result.success ? [result.data] : [];
  });
}

/** A field that a workout can do without: absent or malformed, it is null. */
export function orNull<T>(schema: z.ZodType<T>): z.ZodType<T | null> {
  return schema.nullable().default(null).catch(null);
}

/** Text or a number on the wire, text here. Ids go into paths, where dots alone would climb out of them. */
export const id = z.custom<string | number>(isId).transform(String);

function isId(value: unknown): boolean {
  if (typeof value === "string") return /^(?!\.+$)[^\p{Cc}\p{Cs}]{1,200}$/u.test(value);
  return Number.isSafeInteger(value) && Number(value) >= 0;
}

/** PostgreSQL stores neither a NUL nor half a surrogate pair. */
function textOfUpTo(longest: number): z.ZodType<string | null> {
  return orNull(
    z.string().transform(
      (value) =>
        cut(value.trim(), longest)
          .replace(/[\0\p{Cs}]/gu, "")
          .trim() || null,
    ),
  );
}

export const text = textOfUpTo(LONGEST.name);
export const paragraphs = textOfUpTo(LONGEST.description);

export const flag = z.boolean().catch(false);

/** Some providers write a figure as text: "141.20". */
function numeric(schema: z.ZodType<number>): z.ZodType<number> {
  const isDecimal = (value: unknown): boolean => typeof value === "string" && /^-?\d{1,15}(\.\d+)?$/.test(value);
  return z.preprocess((value) => (isDecimal(value) ? Number(value) : value), schema);
}

/** A total for which 0 is a real value, such as ascent. */
export const amount = orNull(numeric(z.number().nonnegative()));

/** A total for which 0 means "not measured", such as heart rate. */
export const measure = orNull(numeric(z.number().positive()));

/** An address that is to be called as it was given. */
export const link = orNull(
  z
    .string()
    .max(LONGEST_LINK)
    .refine((value) => !/[\p{Cc}\p{Cs}]/u.test(value) && URL.canParse(value)),
);

const YEAR_2100_MS = Date.UTC(2100, 0);
export const instantMs = z.number().positive().max(YEAR_2100_MS).overwrite(Math.round);
export const instantS = z
  .number()
  .overwrite((seconds) => Math.round(seconds * 1000))
  .positive()
  .max(YEAR_2100_MS);

/** A UTC offset sent in units of `unitS` seconds, as seconds. */
export function offsetIn(unitS: number): z.ZodType<number | null> {
  return orNull(
    numeric(
      z
        .number()
        .overwrite((units) => Math.round(units * unitS))
        .min(-86_400)
        .max(86_400),
    ),
  );
}
