import { Argument, Command } from "commander";
import type { AppDeps } from "../app/app.ts";
import { addressesOf, setUpSubscription } from "../connections/subscriptions.ts";
import { PROVIDER_FACTS } from "../providers/list.ts";
import type { Provider } from "../providers/provider.ts";
import { checkProvider } from "../sync/provider-check.ts";
import { report } from "./report.ts";
import { withApp } from "./with-app.ts";

const NAMES = PROVIDER_FACTS.map(({ name }) => name);

export function providersCommand(): Command {
  const providers = new Command("providers").description("set providers up, and check them");
  providers
    .command("setup")
    .description("create or repoint a provider's webhook subscription, or print what to enter in its portal")
    .addArgument(providerName())
    .option("--take-over", "repoint a subscription that sends to another address", false)
    .action(async (name: string, { takeOver }: { takeOver: boolean }) => {
      if (!process.env.LAPWING_PUBLIC_URL) {
        // The default is a local address, and repointing a live subscription there would stop every webhook.
        throw new Error("LAPWING_PUBLIC_URL is missing. Set it to the address at which providers reach Lapwing.");
      }
      await withApp(async (deps) => {
        const provider = turnedOn(deps, name);
        if (!takeOver) await refuseToTakeOver(deps, provider);
        console.log((await setUpSubscription(deps, provider)).join("\n"));
      });
    });
  providers
    .command("check")
    .description("make one connection's read-only calls, and report each in a form fit for a bug report")
    .addArgument(providerName())
    .option("--connection <id>", "the connection to use (default: the newest)")
    .action((name: string, { connection }: { connection?: string }) =>
      withApp(async (deps) => {
        const provider = turnedOn(deps, name);
        console.log(`${provider.label}, with Lapwing ${providers.parent?.version()} on Node ${process.versions.node}`);
        await checkProvider(deps, provider, connection, ({ verdict, topic, message }) =>
          report(topic, [[verdict, message]]),
        );
      }),
    );
  return providers;
}

/** A provider keeps one subscription for an app, so whoever has it now would stop getting workouts. */
async function refuseToTakeOver(deps: AppDeps, { name, label, subscription }: Provider): Promise<void> {
  if ((await subscription?.check(addressesOf(deps, name)))?.state !== "elsewhere") return;
  throw new Error(
    `${label}'s subscription is not this installation's, and may be another's, which would then get no webhooks. ` +
      `To bring it to ${deps.settings.publicUrl}, run this again with --take-over. Nothing was changed.`,
  );
}

function providerName(): Argument {
  return new Argument("<name>", NAMES.join(", ")).argParser((given) => {
    const name = given.toLowerCase();
    if (!NAMES.includes(name)) throw new Error(`There is no provider "${name}". Use ${NAMES.join(", ")}.`);
    return name;
  });
}

function turnedOn({ providers }: AppDeps, name: string): Provider {
  const provider = providers.get(name);
  if (!provider) throw new Error(`This provider is off. To turn it on, see docs/providers/${name}.md.`);
  return provider;
}
