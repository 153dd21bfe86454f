import { z } from "zod";

/** The ways in which a real provider differs from one app, or one day, to the next. */
export interface Variants<Chosen extends object = object> {
  /** Read at each use, since it changes in place. */
  chosen: Chosen;
  choose(changes: unknown): void;
}

/** Each entry of `shape` has a default. */
export function variantsOf<Shape extends z.ZodRawShape>(shape: Shape): Variants<z.output<z.ZodObject<Shape>>> {
  const schema = z.strictObject(shape);
  const chosen = schema.parse({});
  return { chosen, choose: (changes) => void Object.assign(chosen, schema.parse({ ...chosen, ...Object(changes) })) };
}

/** Where links to files lead, if not to the simulator's own address: another name for it, such as localhost. */
export const fileOrigin = z.url().nullable().default(null);

export function filesAt(url: string, origin: string | null): string {
  return origin === null ? url : new URL(new URL(url).pathname, origin).href;
}
