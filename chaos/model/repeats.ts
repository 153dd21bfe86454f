import { isDeepStrictEqual } from "node:util";
import type { Truth } from "./facts.ts";

/** That a repeated edit announces nothing is seen by the check of the events. */
export function* aWriteCanBeRepeated({ repeats }: Truth): Generator<string> {
  for (const { method, path, first, again } of repeats) {
    if (method === "POST" && !isDeepStrictEqual(first, again)) yield `POST ${path} was sent twice, and done twice.`;
    const { result = "unchanged" } = Object(again);
    if (method === "PUT" && result !== "unchanged") yield `PUT ${path} was sent again, and ${result} the workout.`;
  }
}
