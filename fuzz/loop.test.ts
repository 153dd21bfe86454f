import { runInThisContext } from "node:vm";
import { expect, it } from "vitest";
import { seededRandom } from "../src/simulator/random.ts";
import { startCoverage } from "./coverage.ts";
import { fuzz } from "./loop.ts";

const search = (runs, takeCoverage = () => []) => ({ runs, takeCoverage, below: seededRandom(1).below });

it("finds a planted fault behind five digits, which it does not without coverage", async () => {
  const takeCoverage = startCoverage(/planted/);
  const ifs = [..."73915"].map((digit, at) => `if (text[${at}] !== "${digit}") return;`).join("\n");
  const check = runInThisContext(
    `(input) => { const text = String(input); ${ifs} throw new Error("Planted"); }`,
    "planted.js",
  );
  const target = { form: "text", seeds: ["00000"], check };
  expect((await fuzz(target, search(6000))).findings).toEqual([]);
  const [finding] = (await fuzz(target, search(6000, takeCoverage))).findings;
  expect([String(finding.input).slice(0, 5), finding.fault]).toEqual(["73915", expect.stringContaining("Planted")]);
});

it("finds memory out of proportion to the input", async () => {
  const held = [];
  const target = { form: "binary", seeds: ["a"], check: () => void held.push(new ArrayBuffer(2 ** 28)) };
  expect((await fuzz(target, search(0))).findings).toMatchObject([{ fault: expect.stringContaining("of memory") }]);
});
