// Installs and builds whatever is missing or stale, so that `npm test`, `npm start` and `npm run demo` each work
// alone on a fresh clone. It is plain JavaScript because it runs before anything is installed.
import { execSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";

const root = join(import.meta.dirname, "..");

function packagesIn(lockFile) {
  return existsSync(join(root, lockFile)) ? JSON.parse(readFileSync(join(root, lockFile), "utf8")).packages : {};
}

function changedAt(path) {
  return statSync(join(root, path), { throwIfNoEntry: false })?.mtimeMs ?? 0;
}

function run(message, command) {
  console.error(message);
  execSync(command, { cwd: root, stdio: ["ignore", 2, 2] });
}

const installed = packagesIn("node_modules/.package-lock.json");
const required = Object.entries(packagesIn("package-lock.json")).filter(([path, { optional }]) => path && !optional);
if (required.some(([path, { version }]) => installed[path]?.version !== version)) {
  run(
    "Installing dependencies. SQLite may need a minute or two to compile.",
    "npm ci --include=dev --no-audit --no-fund",
  );
}

const sources = ["src", "web"].flatMap((folder) =>
  readdirSync(join(root, folder), { recursive: true }).map((path) => join(folder, path)),
);
if (["package-lock.json", ...sources].some((path) => changedAt(path) > changedAt("dist/.built"))) {
  run("Building.", "npm run --silent build");
}
