import { expect, it } from "vitest";
import { cut, cutToEnd } from "./text.ts";

it("cuts text between characters, as late as it may", () => {
  const parts = ["a", "🏃", "e\u0301", "🇪🇸", "🇲🇽", "👩‍👩‍👧", "🏃🏽", "ñ"];
  for (let most = 0; most <= parts.join("").length + 1; most++) {
    const starts = parts.map((_, index) => parts.slice(0, index + 1).join(""));
    expect(cut(parts.join(""), most)).toBe(starts.findLast(({ length }) => length <= most) ?? "");
    const ends = parts.map((_, index) => parts.slice(index).join(""));
    expect(cutToEnd(parts.join(""), most)).toBe(ends.find(({ length }) => length <= most) ?? "");
  }
});
