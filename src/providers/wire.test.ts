import { expect, it } from "vitest";
import { z } from "zod";
import { amount, id, instantS, measure, orNull, readReply, text } from "./wire.ts";

const entry = z.object({
  id,
  name: text,
  start: orNull(instantS),
  km: amount,
  pulse: orNull(z.object({ avg: measure })),
});
const list = z.object({ items: z.array(orNull(entry)) });

function read(value) {
  const reported = [];
  const reply = { body: Buffer.from(JSON.stringify(value)), report: (surprise) => reported.push(surprise) };
  return { reported, read: () => readReply(list, reply, "Acme's list") };
}

it("keeps what it can of a reply, and reports each other field once, by its path and without its value", () => {
  const odd = { id: 1, name: ["Ana's secret"], start: 1_800_000_000_000, km: "12.5", pulse: { avg: "high" } };
  const { reported, read: run } = read({ items: [odd, odd, { name: "No id" }] });
  const kept = { id: "1", name: null, start: null, km: 12.5, pulse: { avg: null } };
  expect(run().items).toEqual([kept, kept, null]);
  expect(reported.map(({ about }) => about)).toEqual([
    "items[].name",
    "items[].start",
    "items[].pulse.avg",
    "items[].id",
  ]);
  expect(reported[0].message).toMatch(/^Acme's list could not be read at "items\[\]\.name".*received array/);
  expect(JSON.stringify(reported)).not.toMatch(/secret|high|1800/);
});

it("reports nothing that is only absent, empty or not measured", () => {
  const { reported, read: run } = read({
    items: [
      { id: 1, name: "", km: null, pulse: { avg: "0.00" } },
      { id: 2, km: "" },
    ],
  });
  expect([run().items.length, reported]).toEqual([2, []]);
});

it("names the field without which a reply is of no use", () => {
  const { reported, read: run } = read({ data: [] });
  expect(run).toThrow(`Acme's list could not be read at "items".`);
  expect(reported).toMatchObject([{ about: "items" }]);
});

it("cuts a long text, and never in the middle of a character", () => {
  const name = text.parse(`a${"🚴".repeat(100_000)}`);
  expect([[...name].length <= 200, name.isWellFormed(), name.length > 190]).toEqual([true, true, true]);
});
