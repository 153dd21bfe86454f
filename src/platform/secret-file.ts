import { randomBytes } from "node:crypto";
import { existsSync, linkSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { prepareDataDirectory } from "./data-directory.ts";

/** The secret kept in the data directory, made at first start. Processes that start together agree on one. */
export function secretIn(dataDir: string): string {
  const path = join(dataDir, "secret");
  if (!existsSync(path)) {
    prepareDataDirectory(dataDir);
    const draft = `${path}.${randomBytes(8).toString("hex")}`;
    writeFileSync(draft, `${randomBytes(32).toString("hex")}\n`, { mode: 0o600, flush: true });
    try {
      // Unlike a rename, a link never replaces a file.
      linkSync(draft, path);
    } catch (error) {
      if (!existsSync(path)) throw error;
    } finally {
      rmSync(draft);
    }
  }
  return readFileSync(path, "utf8").trim();
}
