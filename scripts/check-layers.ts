import { readdirSync, readFileSync } from "node:fs";
import { join, sep } from "node:path";
import { importCircles, queriesJobTables, wrongImports } from "./layers.ts";

const root = join(import.meta.dirname, "..");

function sourcesIn(folder: string): [path: string, source: string][] {
  return readdirSync(join(root, folder), { recursive: true, encoding: "utf8" })
    .filter((file) => /\.tsx?$/.test(file))
    .map((file) => [file.replaceAll(sep, "/"), readFileSync(join(root, folder, file), "utf8")]);
}

function complain(message: string): void {
  console.error(message);
  process.exitCode = 1;
}

for (const [path, source] of sourcesIn("src")) {
  for (const target of wrongImports(path, source)) {
    complain(`src/${path} may not import src/${target}. The layers are in docs/architecture.md.`);
  }
  if (queriesJobTables(path, source)) complain(`src/${path} queries a job table. Ask through src/jobs/queries.ts.`);
}

const everything = ["src", "web/src", "chaos", "bench"].flatMap((folder) =>
  sourcesIn(folder).map(([path, source]) => [`${folder}/${path}`, source] as const),
);
for (const circle of importCircles(new Map(everything))) {
  complain(
    `These files import each other in a circle: ${circle.join(", ")}. Move what they share to a file of its own.`,
  );
}
