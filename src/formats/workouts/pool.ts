import { flattenSteps } from "../../training/steps/flatten.ts";
import { fold, POOL } from "../../training/steps/text/phrases.ts";
import type { Prescription } from "./prescription.ts";

const NAMED = new RegExp(POOL);

/** The pool that a swim's name, notes or steps name. Failing that, it is 25 of the unit that the steps are in. */
export function poolOf({ name, notes, steps }: Pick<Prescription, "name" | "notes" | "steps">): {
  length: number;
  inYards: boolean;
} {
  const all = flattenSteps(steps).map(({ step }) => step);
  const [named = ""] = NAMED.exec(fold([name, notes, ...all.map(({ note }) => note)].join("\n"))) ?? [];
  if (named) return { length: Number(/[\d.]+/.exec(named.replace(",", "."))?.[0]), inYards: /\d[ -]?y/.test(named) };
  return { length: 25, inYards: all.some(({ end }) => end.by === "distance" && !Number.isInteger(end.meters)) };
}
