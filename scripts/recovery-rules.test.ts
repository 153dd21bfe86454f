import { expect, it } from "vitest";
import { corpusPath, describeWithCorpus } from "../src/testing/needs.ts";
import { countFirings } from "./recovery-rules.ts";

describeWithCorpus("the recovery rules, on real nights and check-ins", () => {
  it("each fire on some days, and on no more than a tenth", () => {
    const rules = countFirings(corpusPath("training-data/recovery")).filter(({ isRule }) => isRule);
    expect(rules).toHaveLength(7);
    for (const { name, days, fired } of rules) {
      expect(fired, name).toBeGreaterThan(10);
      expect(fired / days, name).toBeLessThanOrEqual(0.1);
    }
  });
});
