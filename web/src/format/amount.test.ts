import { expect, it } from "vitest";
import { readAmount } from "./amount.ts";

it.each([
  ["1,500", ".", true, 1500],
  ["1,500", ",", true, 1500],
  ["1.500", ".", true, 1500],
  ["1 500", ",", true, 1500],
  ["1,5", ",", true, null],
  ["1,500", ".", false, 1500],
  ["1.500", ",", false, 1500],
  ["21,097", ",", false, 21.097],
  ["21.097", ".", false, 21.097],
  ["10,5", ".", false, 10.5],
  ["0,500", ".", false, 0.5],
  ["1.234,5", ".", false, 1234.5],
  ["5.", ".", false, 5],
  ["1,2,3", ".", false, null],
  ["4:30", ".", false, null],
  ["-5", ".", false, null],
])("reads %s, where the decimal mark is %s and whole is %s, as %s", (typed, mark, whole, amount) => {
  expect(readAmount(typed, { mark, whole })).toBe(amount);
});
