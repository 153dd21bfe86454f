import { z } from "zod";

type Fill = (value: unknown) => void;

/**
 * Reads JSON that an earlier version stored, until it is rebuilt. A field that has been added since gets its default,
 * or null. So a new field must have one of the two. Nothing is checked, which would cost more than the query did.
 */
export function storedReader<Schema extends z.ZodObject>(schema: Schema): (json: string) => z.output<Schema> {
  const fill = fillerOf(schema);
  return (json) => {
    const value = JSON.parse(json);
    fill?.(value);
    return value;
  };
}

function fillerOf(schema: z.core.$ZodType): Fill | undefined {
  if (schema instanceof z.ZodNullable || schema instanceof z.ZodDefault) return fillerOf(schema.unwrap());
  if (schema instanceof z.ZodArray) {
    const fill = fillerOf(schema.element);
    return fill && ((items) => (items as unknown[]).forEach(fill));
  }
  if (!(schema instanceof z.ZodObject)) return undefined;

  const fields = Object.entries<z.ZodType>(schema.shape).map(([name, field]) => ({
    name,
    absent: field.safeParse(undefined).data ?? field.safeParse(null).data,
    fill: fillerOf(field),
  }));
  return (value) => {
    const object = value as Record<string, unknown>;
    for (const { name, absent, fill } of fields) {
      if (object[name] === undefined) object[name] = absent;
      else if (object[name] !== null) fill?.(object[name]);
    }
  };
}
