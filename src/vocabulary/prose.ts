import { z } from "zod";

/** A person's own text, of any number of lines. */
export function prose(most: number, least = 1): z.ZodString {
  return z
    .string()
    .trim()
    .min(least)
    .max(most)
    .regex(/^[\P{Cc}\t\r\n]*$/u, "Must hold no control characters");
}
