import type { Format } from "../format/format.ts";

const DATE = /^\d{4}-\d\d-\d\d$/;

/** Puts the server's values into a sentence. A number's unit is in its name, and a `limit` has that of its `field`. */
export function fill(sentence: string, params: Record<string, string | number>, format: Format, field = ""): string {
  return sentence.replace(/\{\{(\w+)\}\}/g, (_, name: string) => {
    const value = params[name] ?? "";
    if (typeof value === "string") return DATE.test(value) ? format.day(value, "dated") : value;
    return inUnits(value, name === "limit" ? field : name, format);
  });
}

function inUnits(value: number, name: string, format: Format): string {
  if (name.endsWith("SPerKm")) return format.pace(1000 / value, "run");
  if (name.endsWith("SPer100m")) return format.pace(100 / value, "swim");
  if (/[a-z\d]S$/.test(name)) return format.duration(value);
  if (/[a-z\d]M$/.test(name)) return value < 1000 ? format.height(value) : format.distance(value);
  if (name.endsWith("Year")) return String(value);
  return format.number(value, Number.isInteger(value) ? 0 : 1);
}
