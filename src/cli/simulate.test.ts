import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { expect, it, onTestFinished } from "vitest";
import { simulateCommand } from "./simulate.ts";

it("prints settings that lead to a consent page, and stops on a signal", async () => {
  const module = JSON.stringify(new URL("simulate.ts", import.meta.url).href);
  const run = `(await import(${module})).simulateCommand().parseAsync(["--port", "0"], { from: "user" })`;
  const child = spawn(process.execPath, ["--import", "tsx", "--input-type=module", "-e", run]);
  onTestFinished(() => void child.kill());
  const settings = {};
  for await (const line of createInterface(child.stdout)) {
    Object.assign(settings, Object.fromEntries([line.split("=")]));
    if (line.startsWith("LAPWING_SUUNTO_SUBSCRIPTION_KEY")) break;
  }
  const query = new URLSearchParams({
    client_id: settings.LAPWING_POLAR_CLIENT_ID,
    response_type: "code",
    redirect_uri: "https://lapwing.invalid/",
  });
  expect(await (await fetch(`${settings.LAPWING_POLAR_AUTHORIZE_URL}?${query}`)).text()).toContain("Made-up athlete 1");
  child.kill("SIGTERM");
  expect(await once(child, "exit")).toEqual([0, null]);
});

it.each([
  ["--port", "70000", "whole number from 0 to 65535"],
  ["--deliver-to", "lapwing.invalid:3000", "http or https URL"],
])("refuses %s %s", async (option, value, advice) => {
  const command = simulateCommand()
    .exitOverride()
    .configureOutput({ writeErr() {} });
  await expect(command.parseAsync([option, value], { from: "user" })).rejects.toThrow(advice);
});
