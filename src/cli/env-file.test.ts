import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { scratchDirectory } from "../testing/storage.ts";
import { loadEnvFile } from "./env-file.ts";

it.each(["utf8", "utf16le"])("reads settings that were saved as %s with a byte-order mark", (encoding) => {
  const env = { LAPWING_ENV_FILE: join(scratchDirectory(), ".env") };
  writeFileSync(env.LAPWING_ENV_FILE, "\ufeffLAPWING_DATA_DIR=año\r\nLAPWING_PORT=80\r\n", encoding);
  loadEnvFile(env);
  expect(env).toMatchObject({ LAPWING_DATA_DIR: "año", LAPWING_PORT: "80" });
});
