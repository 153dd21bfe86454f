import { Command } from "commander";
import { setUpSubscription } from "../connections/subscriptions.ts";
import { PROVIDER_FACTS } from "../providers/list.ts";
import { withApp } from "./with-app.ts";

export function providersCommand(): Command {
  const names = PROVIDER_FACTS.map(({ name }) => name);
  const providers = new Command("providers").description("set providers up");
  providers
    .command("setup")
    .description("create or repoint a provider's webhook subscription, or print what to enter in its portal")
    .argument("<name>", names.join(", "), (name) => name.toLowerCase())
    .action(async (name: string) => {
      if (!names.includes(name)) throw new Error(`There is no provider "${name}". Use ${names.join(", ")}.`);
      if (!process.env.LAPWING_PUBLIC_URL) {
        // The default is a local address, and repointing a live subscription there would stop every webhook.
        throw new Error("LAPWING_PUBLIC_URL is missing. Set it to the address at which providers reach Lapwing.");
      }
      await withApp(async (deps) => {
        const provider = deps.providers.get(name);
        if (!provider) {
          throw new Error(`Set LAPWING_${name.toUpperCase()}_CLIENT_ID to turn it on. See docs/providers/${name}.md.`);
        }
        console.log((await setUpSubscription(deps, provider)).join("\n"));
      });
    });
  return providers;
}
