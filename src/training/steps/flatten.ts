import type { Repeat, Steps } from "../../vocabulary/steps.ts";

export interface FlatStep<Leaf> {
  step: Leaf;
  /** Its place in the tree: an index for each level, from 0. */
  path: number[];
  /** For each repeat around it, outermost first: which pass this is, from 1, and of how many. */
  passes: { pass: number; of: number }[];
}

export function isRepeat<Leaf extends { kind: string }>(node: Leaf | Repeat<Leaf>): node is Repeat<Leaf> {
  return node.kind === "repeat";
}

/** The steps in the order that they are done. */
export function flattenSteps<Leaf extends { kind: string }>(steps: Steps<Leaf>): FlatStep<Leaf>[] {
  return steps.flatMap((node, index): FlatStep<Leaf>[] => {
    if (!isRepeat(node)) return [{ step: node, path: [index], passes: [] }];
    const once = flattenSteps(node.steps);
    return Array.from({ length: node.count }, (_, done) =>
      once.map(({ step, path, passes }) => ({
        step,
        path: [index, ...path],
        passes: [{ pass: done + 1, of: node.count }, ...passes],
      })),
    ).flat();
  });
}

/** The same tree with each step changed. */
export function mapSteps<From extends { kind: string }, To>(steps: Steps<From>, change: (step: From) => To): Steps<To> {
  return steps.map((node) => (isRepeat(node) ? { ...node, steps: mapSteps(node.steps, change) } : change(node)));
}

/** False where every step ends by the lap button, as does the one step of a text that was not understood at all. */
export function hasAmounts(steps: Steps): boolean {
  return steps.some((node) => (isRepeat(node) ? hasAmounts(node.steps) : node.end.by !== "lap"));
}
