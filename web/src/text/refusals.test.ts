import { readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { expect, it } from "vitest";
import { commonRefusal } from "../../../src/platform/refusal.ts";
import { formatFor } from "../format/format.ts";
import { fill } from "./fill.ts";

const TABLES = import.meta.glob("../../../src/**/refusals.ts", { eager: true });
const AREAS = import.meta.glob("./refusals/*.ts", { eager: true, import: "default" });
const SRC = join(import.meta.dirname, "../../../src");

const tables = [commonRefusal, ...Object.values(TABLES).flatMap(Object.values)].filter((table) => table.rules);
const rules = tables.flatMap((table) => Object.entries(table.rules));
const sentences = Object.values(AREAS).flatMap(Object.entries);

function paramsRead(message) {
  const names = [];
  if (typeof message === "function") message(new Proxy({}, { get: (_, name) => names.push(name) && "x" }));
  return names;
}

it("finds every rule, since none is made outside a table", () => {
  const sources = readdirSync(SRC, { recursive: true }).filter((path) => path.endsWith(".ts"));
  const makers = sources.filter((path) => /\brefusalsOf\(\{|new Refusal\(/.test(readFileSync(join(SRC, path), "utf8")));
  expect(makers.filter((path) => basename(path) !== "refusals.ts")).toEqual([join("platform", "refusal.ts")]);
});

it("has each rule once, with its sentences", () => {
  const names = rules.map(([name]) => name).sort();
  expect(names).toEqual([...new Set(names)]);
  expect(sentences.map(([name]) => name).sort()).toEqual(names);
});

it("has whole sentences in both languages, which name only what the server sends", () => {
  const messages = new Map(rules.map(([name, [, message]]) => [name, message]));
  const named = (sentence) => [...sentence.matchAll(/\{\{(\w+)\}\}/g)].map(([, name]) => name).sort();
  for (const [name, { en, es }] of sentences) {
    for (const sentence of [en, es]) expect(sentence, name).toMatch(/^[\p{Lu}{¿“«].*[.?]$/u);
    expect(es, name).not.toBe(en);
    expect(named(es), name).toEqual(named(en));
    expect(paramsRead(messages.get(name)), name).toEqual(expect.arrayContaining(named(en)));
    expect(named(en), name).not.toContain("why");
  }
});

it.each([
  ["durationS", 172_800, "48 h"],
  ["distanceM", 16_093.44, "10,0 mi"],
  ["runPaceSPerKm", 300, "8:03 /mi"],
  ["birthYear", 1900, "1900"],
  ["date", "2026-05-17", "17 may 2026"],
])("gives the limit of %s in the reader's language and units", (field, limit, shown) => {
  expect(fill("{{limit}}", { limit }, formatFor("es", "imperial"), field).replaceAll("\u00a0", " ")).toBe(shown);
});
