import { expect, it } from "vitest";
import { countingOn, shownOn } from "./choice.ts";
import { standing } from "./versions.ts";

const from = (start, end) => ({ start, end });

function* orders(items) {
  if (items.length === 0) yield [];
  for (const [at, item] of items.entries()) for (const rest of orders(items.toSpliced(at, 1))) yield [item, ...rest];
}

const winners = (versions) => [
  ...new Set([...orders(versions)].map((order) => standing(order.map((one, arrival) => ({ ...one, arrival }))).name)),
];

it("keeps the best version of the longest sleep, in every order of arrival", () => {
  expect(
    winners([
      { name: "tentative", rank: [0], span: from(0, 9) },
      { name: "final, and shorter", rank: [1], span: from(1, 8) },
      { name: "a final fragment", rank: [1, 5], span: from(10, 11) },
      { name: "an export's", rank: [-1, 99] },
    ]),
  ).toEqual(["final, and shorter"]);
});

it("lets the later of two equals stand", () => {
  const versions = [2, 3, 1].map((arrival) => ({ rank: arrival === 1 ? [1, 0] : [1], arrival }));
  expect(standing(versions).arrival).toBe(3);
});

it("keeps a baseline through a missed night and an entry by hand, and changes it when the watch is put away", () => {
  const date = (day) => `2026-11-${day}`;
  const series = (source, days) => ({ source, values: new Map(days.map((day) => [date(day), 60])) });
  const days = Array.from({ length: 12 }, (_, n) => 12 + n);
  const all = [series("manual", [14]), series("garmin", [10, 11, 12, 14, 15]), series("polar", days)];
  const by = (rule) => days.map((day) => rule(all, date(day)).source[0]).join("");
  expect(by(shownOn)).toBe("gpmgpppppppp");
  expect(by(countingOn)).toBe("gggggggppppp");
});
