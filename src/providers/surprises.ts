import { z } from "zod";
import { cut } from "../vocabulary/text.ts";

export const SURPRISE_CODES = ["unreadField", "refusedHost", "refusedLink", "refusedPush"] as const;

/** Something in a provider's reply that Lapwing worked around, and that its operator should hear of. */
export interface Surprise {
  code: (typeof SURPRISE_CODES)[number];
  /** The field's path, or the host. */
  about: string;
  /** It quotes no value from the reply, so it can go into a bug report. */
  message: string;
}

export type Report = (surprise: Surprise) => void;

const MOST_FIELDS = 10;
const MOST_UNSAVED = 100;
const strictSchemas = new WeakMap<z.ZodType, z.ZodType>();

/** The fields of `value` that are not what `schema` expects, those that it forgives included. */
export function unreadFields(schema: z.ZodType, value: unknown, subject: string): Surprise[] {
  const strict = strictSchemas.get(schema) ?? withoutFallbacks(schema);
  strictSchemas.set(schema, strict);
  const found = new Map<string, Surprise>();
  for (const { path, input, message } of strict.safeParse(value, { reportInput: true }).error?.issues ?? []) {
    // These are how providers say "not measured".
    if (input === 0 || input === "") continue;
    const about = pathOf(path);
    const where = about ? ` at "${about}"` : "";
    found.set(about, { code: "unreadField", about, message: `${subject} could not be read${where}. ${message}.` });
    if (found.size === MOST_FIELDS) break;
  }
  return [...found.values()];
}

/** The same schema, but where it would fall back on a default, only an absent value passes. */
function withoutFallbacks(schema: z.core.$ZodType): z.ZodType {
  if (schema instanceof z.ZodCatch || schema instanceof z.ZodDefault)
    return withoutFallbacks(schema.unwrap()).nullish();
  if (schema instanceof z.ZodOptional) return withoutFallbacks(schema.unwrap()).optional();
  if (schema instanceof z.ZodNullable) return withoutFallbacks(schema.unwrap()).nullable();
  if (schema instanceof z.ZodArray) return z.array(withoutFallbacks(schema.element));
  if (schema instanceof z.ZodPipe && schema.out instanceof z.ZodTransform) return withoutFallbacks(schema.in);
  if (!(schema instanceof z.ZodObject)) return schema as z.ZodType;
  return z.object(Object.fromEntries(Object.entries(schema.shape).map(([key, one]) => [key, withoutFallbacks(one)])));
}

/** Positions in a list are left out, so that one fault in every entry is one fault. */
function pathOf(path: PropertyKey[]): string {
  const steps = path.map((step) => (typeof step === "number" ? "[]" : `.${String(step).replace(/[^\w-]/g, "_")}`));
  return cut(steps.join("").replace(/^\./, ""), 120);
}

/** Providers report in the middle of parsing, where nothing may wait, so their surprises are saved in passing. */
export interface Surprises {
  add(provider: string, surprise: Surprise): void;
  /** Those since the last call, each once. */
  take(): (Surprise & { provider: string })[];
}

export function gatherSurprises(): Surprises {
  const unsaved = new Map<string, Surprise & { provider: string }>();
  return {
    add(provider, surprise) {
      if (unsaved.size < MOST_UNSAVED) unsaved.set(`${provider} ${surprise.message}`, { provider, ...surprise });
    },
    take() {
      // Sorted, so that two processes lock the rows in the same order.
      const taken = [...unsaved].sort(([a], [b]) => (a < b ? -1 : 1)).map(([, surprise]) => surprise);
      unsaved.clear();
      return taken;
    },
  };
}
