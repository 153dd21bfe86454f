import { expect, it } from "vitest";
import { wrongImports } from "./layers.ts";

it.each([
  ["jobs/run.ts", 'import { a } from "../sync/pipeline.ts";'],
  ["jobs/run.ts", 'import type { A } from "../events/outbox.ts";'],
  ["sync/imports/work.ts", 'const a = await import("../../http/api.ts");'],
  ["providers/polar/polar.ts", 'export { a } from "../../simulator/polar.ts";'],
  ["simulator/polar.ts", 'import { a } from "../providers/secrets.ts";'],
  ["formats/read.ts", 'import { a } from "../platform/db/database.ts";'],
  ["sync/intake.ts", 'import { a } from "./testing/fake.ts";'],
  ["stray/file.ts", 'import { a } from "../vocabulary/sport.ts";'],
])("refuses in %s: %s", (path, source) => {
  expect(wrongImports(path, source)).toHaveLength(1);
});

it.each([
  ["sync/pipeline.ts", 'import { a } from "../jobs/job.ts"; import { b } from "./registry.ts"; import c from "zod";'],
  ["cli/demo.ts", 'import { a } from "../simulator/simulator.ts";'],
  ["jobs/worker.test.ts", 'import { a } from "../app/app.ts";'],
])("allows in %s: %s", (path, source) => {
  expect(wrongImports(path, source)).toEqual([]);
});
