import { execFileSync } from "node:child_process";
import { chmodSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const root = join(import.meta.dirname, "..");

function run(script, ...args) {
  execFileSync(process.execPath, [join("node_modules", script), ...args], { cwd: root, stdio: ["ignore", 2, 2] });
}

rmSync(join(root, "dist"), { recursive: true, force: true });
run("typescript/bin/tsc", "-p", "tsconfig.build.json");
run("vite/bin/vite.js", "build", "web", "--logLevel", "warn");
chmodSync(join(root, "dist/cli/main.js"), 0o755);
writeFileSync(join(root, "dist/.built"), "");
