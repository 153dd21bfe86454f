import { rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";

const root = join(import.meta.dirname, "..");
const directory = process.argv[2] ?? join(root, "deploy/aws/bundle");
const outfile = join(directory, "index.mjs");

/** Lets a module be left out when nothing that it exports is used, as with the web server's. */
const onlyWhatIsUsed = {
  name: "only what is used",
  setup(bundler) {
    bundler.onResolve({ filter: /./ }, async ({ path, kind, importer, resolveDir, pluginData }) => {
      if (pluginData || kind !== "import-statement" || !importer.startsWith(join(root, "src"))) return undefined;
      const found = await bundler.resolve(path, { kind, importer, resolveDir, pluginData: true });
      return { path: found.path, external: found.external, errors: found.errors, sideEffects: false };
    });
  },
};

rmSync(outfile, { force: true });
await build({
  entryPoints: { index: join(root, "src/lambda.ts"), decoder: join(root, "src/sync/decoding/tasks.ts") },
  outdir: directory,
  outExtension: { ".js": ".mjs" },
  bundle: true,
  platform: "node",
  target: "node20",
  format: "esm",
  mainFields: ["module", "main"],
  minify: true,
  keepNames: true,
  // A function never opens SQLite or listens, and pg has an optional native twin.
  external: ["*/db/sqlite.ts", "better-sqlite3", "*/http/server.ts", "pg-native"],
  // Bundled CommonJS packages call `require` for Node's own modules, and piscina looks for its worker beside itself.
  banner: {
    js: 'import{createRequire as __requireFrom}from"node:module";const require=__requireFrom(import.meta.url);',
  },
  define: { __dirname: "import.meta.dirname" },
  plugins: [onlyWhatIsUsed],
  logLevel: "warning",
});
await build({
  entryPoints: [join(root, "node_modules/piscina/dist/worker.js")],
  outdir: directory,
  bundle: true,
  platform: "node",
  target: "node20",
  external: ["@napi-rs/nice"],
  logLevel: "warning",
});
writeFileSync(join(directory, "package.json"), '{ "type": "commonjs" }\n');
console.error(`${outfile}: ${(statSync(outfile).size / 1e6).toFixed(1)} MB`);
