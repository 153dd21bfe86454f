import { expect, it } from "vitest";
import { CAUSE_CODES } from "../../../src/vocabulary/causes.ts";
import { codeOfWarning, WARNING_CODES } from "../../../src/vocabulary/warnings.ts";
import { CAUSES } from "./causes.ts";
import { WARNINGS } from "./warnings.ts";

it.each([
  ["cause of a job's ending", CAUSE_CODES, CAUSES],
  ["warning about a file", WARNING_CODES, WARNINGS],
])("has a sentence in both languages for each %s", (_, codes, sentences) => {
  for (const code of codes) {
    const { en, es } = sentences[code];
    for (const sentence of [en, es]) expect(sentence, code).toMatch(/^\p{Lu}[^{}]+\.$/u);
    expect(es, code).not.toBe(en);
  }
});

it("knows a warning by its own words, and not by those that it quotes", () => {
  expect(codeOfWarning("Another file in the zip was not read: The file is cut short.")).toBe("otherFileUnread");
  expect(codeOfWarning("Leg 2 (ride): The stated distance (9e9) is impossible; 40000 is used.")).toBe(
    "impossibleTotal",
  );
});
