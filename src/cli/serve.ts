import { Command, Option } from "commander";
import { openApp, startApp } from "../app/app.ts";
import { explainHold } from "../platform/hold.ts";
import { isPortInUse } from "../platform/port-in-use.ts";
import { startupMessage } from "./startup-message.ts";
import { stopSignal } from "./stop-signal.ts";

const ROLES = ["all", "web", "worker"] as const;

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
      const opened = await openApp(process.env);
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
