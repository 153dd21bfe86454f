import { expect, it } from "vitest";
import { insertWeek, percentsOf, removeWeek, repeatWeek } from "./layout.ts";

const run = (id, day) => ({ id, day, sport: "run", steps: null, durationS: 3600, distanceM: null, load: null });
const LAYOUT = { days: 21, plans: [run("a", 2), run("b", 9)], marks: [{ id: "c", day: 15, kind: "rest" }] };
const shown = ({ days, plans, marks }) => [days, ...[...plans, ...marks].map(({ id = "new", day }) => `${id} ${day}`)];
const PLAIN = { week: 1, first: 2, last: 2, growth: 0, lighterEvery: 0, taperWeeks: 0 };

it("builds three weeks, eases off in the fourth, and tapers from the highest", () => {
  const percents = percentsOf({ ...PLAIN, last: 9, growth: 10, lighterEvery: 4, taperWeeks: 2 });
  expect([...percents.values()]).toEqual([110, 120, 90, 130, 140, 150, 98, 68]);
});

it("keeps each entry's id as weeks come and go, and gives a copy none", () => {
  expect(shown(insertWeek(2)(LAYOUT))).toEqual([28, "a 2", "b 16", "c 22"]);
  expect(shown(removeWeek(2)(LAYOUT))).toEqual([14, "a 2", "c 8"]);
  expect(shown(repeatWeek({ ...PLAIN, week: 2, first: 1, last: 4 })(LAYOUT))).toEqual([
    28,
    "b 9",
    "new 2",
    "new 16",
    "new 23",
  ]);
});
