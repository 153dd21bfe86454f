import { readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { serveCommand } from "../cli/serve.ts";
import { PROVIDER_NAMES } from "../simulator/providers.ts";
import { createSimulator } from "../simulator/simulator.ts";
import { readConfig } from "./config.ts";

/** Found by watching a start with every provider on, so that no list of them has to be kept. */
function variablesRead() {
  const read = new Set(serveCommand().options.map(({ envVar }) => envVar));
  const env = new Proxy(createSimulator().settings(), {
    get(settings, name) {
      read.add(name);
      return settings[name];
    },
  });
  readConfig(env, { now: Date.now });
  // Lambda sets it, not the operator.
  read.delete("AWS_LAMBDA_FUNCTION_NAME");
  return read;
}

it("has a row in docs/settings.md for every variable that it reads, and for no other", () => {
  const page = readFileSync(new URL("../../docs/settings.md", import.meta.url), "utf8");
  const withApps = PROVIDER_NAMES.filter((name) => createSimulator().provider(name).takesTokens);
  const listed = page
    .match(/^\|[^|]*/gm)
    .flatMap((firstCell) => firstCell.match(/(LAPWING|AWS)_\w+/g) ?? [])
    .flatMap((variable) => withApps.map((name) => variable.replace("_NAME_", `_${name.toUpperCase()}_`)));
  expect([...new Set(listed)].sort()).toEqual([...variablesRead()].sort());
});
