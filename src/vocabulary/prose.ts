import { z } from "zod";

/** A person's own text, of any number of lines. */
export function prose(most: number): z.ZodString {
  return z
    .string()
    .trim()
    .min(1)
    .max(most)
    .regex(/^[\P{Cc}\t\r\n]*$/u, "Must hold no control characters");
}
