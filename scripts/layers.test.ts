import { expect, it } from "vitest";
import { importCircles, queriesJobTables, wrongImports } from "./layers.ts";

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

it("finds files that import each other, whether for a value, for a type or lazily", () => {
  const sources = new Map([
    ["src/main.ts", 'import { a } from "./a/a.ts";'],
    ["src/a/a.ts", 'import type { B } from "../b.tsx";'],
    ["src/b.tsx", 'const load = () => import("./c.ts");'],
    ["src/c.ts", 'export { a } from "./a/a.ts";'],
  ]);
  expect(importCircles(sources)).toEqual([["src/a/a.ts", "src/b.tsx", "src/c.ts"]]);
});

it("sees no circle where two files share a third", () => {
  const sources = new Map([
    ["a.ts", 'import { b } from "./b.ts"; import { c } from "./c.ts";'],
    ["b.ts", 'import { c } from "./c.ts";'],
    ["c.ts", 'import styles from "./c.css";'],
  ]);
  expect(importCircles(sources)).toEqual([]);
});

it.each([
  ["sync/work.ts", 'db.selectFrom("jobs as j")', true],
  ["privacy/erase.ts", 'tx\n  .deleteFrom(\n"jobRuns")', true],
  ["connections/health.ts", "sql`select 1 from job_groups`", true],
  ["jobs/queries.ts", 'db.selectFrom("jobs")', false],
  ["sync/work.ts", "// It differs from jobs of the live lane.", false],
])("tells whether %s queries a job table by %s", (path, source, does) => {
  expect(queriesJobTables(path, source)).toBe(does);
});
