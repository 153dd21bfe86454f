import { factsOf } from "./list.ts";

/** Lapwing's own sources, the folder of uploads on their way in, and the names kept for providers. */
const RESERVED = ["upload", "manual", "lapwing", "incoming", "intervals", "garmin-personal"];

/** Whether an app may file its own data under this word. It becomes part of a blob's key. */
export function isAppSource(word: string): boolean {
  return /^[a-z][a-z0-9_-]{0,39}$/.test(word) && !RESERVED.includes(word) && !factsOf(word);
}
