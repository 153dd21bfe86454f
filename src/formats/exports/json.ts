import { JSONParser } from "@streamparser/json";
import { startBreathing } from "../breathe.ts";
import type { Chunks } from "../byte-streams.ts";
import { UnreadableFile } from "../errors.ts";
import { limitBytes } from "../limits.ts";

/** A workout with hundreds of splits takes a few hundred kilobytes. */
const LARGEST_VALUE_BYTES = 2 * 2 ** 20;

/** The values at a path such as `$.*`, with one in memory at a time. */
export async function* jsonValues(chunks: Chunks, path: string): AsyncGenerator<unknown> {
  const parser = new JSONParser({ paths: [path], keepStack: false });
  const breathe = startBreathing();
  const values: unknown[] = [];
  let malformed = false;
  let pendingBytes = 0;
  parser.onValue = ({ value }) => values.push(value);
  parser.onError = () => (malformed = true);
  for await (const chunk of chunks) {
    parser.write(chunk);
    pendingBytes = values.length > 0 ? 0 : pendingBytes + chunk.length;
    limitBytes(pendingBytes, LARGEST_VALUE_BYTES, "One workout in the file");
    yield* values.splice(0);
    if (malformed) break;
    await breathe();
  }
  if (malformed || !parser.isEnded) throw malformedJson();
}

export function malformedJson(): UnreadableFile {
  return new UnreadableFile("corrupt", "The JSON is malformed or cut short.");
}
