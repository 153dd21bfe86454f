import { readFileSync, statSync } from "node:fs";
import { parse } from "dotenv";
import { encodingByMark } from "../formats/sniff.ts";

/** Adds Lapwing's settings from `.env`, or the file that LAPWING_ENV_FILE names, to those that the environment lacks. */
export function loadEnvFile(env: NodeJS.ProcessEnv): void {
  const named = env.LAPWING_ENV_FILE?.trim();
  if (named === "none") return;
  // Python's virtual environments are often a folder of this name.
  if (!named && !statSync(".env", { throwIfNoEntry: false })?.isFile()) return;
  for (const [name, value] of Object.entries(parse(read(named || ".env")))) {
    if (/^(LAPWING|AWS)_/.test(name)) env[name] ??= value;
  }
}

/** PowerShell's `>` writes UTF-16. */
function read(path: string): string {
  try {
    const bytes = readFileSync(path);
    return new TextDecoder(encodingByMark(bytes)).decode(bytes);
  } catch (cause) {
    throw new Error(`The settings in ${path} cannot be read. Set LAPWING_ENV_FILE to another file, or to none.`, {
      cause,
    });
  }
}
