import { setFlagsFromString } from "node:v8";
import { Command, Option } from "commander";
import { openApp, startApp } from "../app/app.ts";
import { explainHold } from "../platform/hold.ts";
import { isPortInUse } from "../platform/port-in-use.ts";
import { startDecoding } from "../sync/decoding/decode.ts";
import { startupMessage } from "./startup-message.ts";
import { stopSignal } from "./stop-signal.ts";

const ROLES = ["all", "web", "worker"] as const;

/**
 * V8 counts files in memory towards the heap's growth, and by default lets a heap as small as ours grow by very little.
 * It would collect the whole of it after every few dozen files, which takes a quarter of the CPU time.
 */
const ROOM_FOR_FILES = "--heap-growing-percent=100";

export function serveCommand(): Command {
  return new Command("serve")
    .description("run Lapwing, with the LAPWING_ settings of the environment")
    .addOption(
      new Option("--role <role>", "web answers requests, and worker runs jobs")
        .choices(ROLES)
        .default("all")
        .env("LAPWING_ROLE"),
    )
    .action(async ({ role }: { role: (typeof ROLES)[number] }) => {
      const stopped = stopSignal();
      const web = role !== "worker";
      // Every role does upkeep, so that web processes with nothing but Lambda beside them are a whole installation.
      const roles = { web, takesWebhooks: web, worker: role !== "web", upkeep: true };
      setFlagsFromString(ROOM_FOR_FILES);
      const opened = await openApp(process.env);
      if (roles.worker) startDecoding(opened.deps);
      const app = await startApp(opened, roles).catch((error: unknown) => {
        if (!isPortInUse(error)) throw error;
        const { port, workerPort } = opened.deps.settings;
        const [number, setting] = roles.web ? [port, "LAPWING_PORT"] : [workerPort, "LAPWING_WORKER_PORT"];
        throw new Error(`Port ${number} is in use. Choose another with ${setting}.`);
      });
      try {
        console.log(roles.web ? await startupMessage(app.deps) : "Lapwing's worker is running.");
        const held = await app.deps.hold.current();
        if (held) console.log(explainHold(held));
        await stopped;
      } finally {
        await app.stop();
      }
      // A job that was handed back may still hold a provider's socket, which would keep the process for a minute.
      process.exit();
    });
}
