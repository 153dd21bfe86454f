import { expect, it } from "vitest";
import { readWorkoutText } from "../../training/steps/text/read.ts";
import { poolOf } from "./pool.ts";

it.each([
  ["8 x 100", "", 25, false],
  ["8 x 100 yd", "", 25, true],
  ["50 m pool, 8 x 100", "", 50, false],
  ["8 x 100", "En la piscina de 33,3 metros", 33.3, false],
  ["8 x 100 yd", "The 20-yard pool, not the 100 m lake", 20, true],
])("finds the pool of %j with the notes %j", (text, notes, length, inYards) => {
  expect(poolOf({ name: "Swim", notes, steps: readWorkoutText(text, "swim").steps })).toEqual({ length, inYards });
});
