import { z } from "zod";
import type { Guide, GuideSteps } from "../fit/guide.ts";
import type { Sport } from "../fit/terms.ts";
import type { CallKind } from "./wire.ts";

/** A workout on a person's calendar at the provider, as their watch would get it. */
export interface Planned {
  /** The provider's id for it. */
  id: string;
  /** The app's own, where the provider keeps one. */
  reference: string | undefined;
  date: string;
  name: string;
  sport: Sport;
  steps: GuideSteps;
  /** The person or another app put it there. */
  foreign?: boolean;
  done?: boolean;
}

/** How a recording names the planned workout that it followed, in its file. */
export type Marks = Pick<Guide, "serial" | "plugin" | "keeps">;

export function dropPlanned(calendar: Planned[], planned: Planned | undefined): void {
  if (planned && calendar.includes(planned)) calendar.splice(calendar.indexOf(planned), 1);
}

/** The text as JSON that fits the schema, or else the first rule that it breaks. */
export function checked<Value extends object>(schema: z.ZodType<Value>, text: string): Value | string {
  try {
    const { data, error } = schema.safeParse(JSON.parse(text));
    return data ?? `${error?.issues[0]?.path.join(".")}: ${error?.issues[0]?.message}`;
  } catch {
    return "The body is not JSON";
  }
}

export function countSteps(steps: GuideSteps): number {
  return steps.reduce((sum, step) => sum + 1 + ("steps" in step ? countSteps(step.steps) : 0), 0);
}

/** A schema for the words that a table translates. */
export function keyIn<Key extends string>(table: Record<Key, unknown>): z.ZodType<Key> {
  return z.custom<Key>(
    (word) => typeof word === "string" && Object.hasOwn(table, word),
    `Must be one of ${Object.keys(table)}`,
  );
}

export function planCall(at: string): CallKind {
  return at.startsWith("GET") ? "planRead" : "planWrite";
}
