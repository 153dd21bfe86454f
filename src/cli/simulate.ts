import { randomInt } from "node:crypto";
import { Command, InvalidArgumentError } from "commander";
import { controlHandler } from "../simulator/control/api.ts";
import { PROVIDER_NAMES } from "../simulator/providers.ts";
import { startSimulator } from "../simulator/simulator.ts";
import { wholeNumber } from "./whole-number.ts";

interface SimulateOptions {
  host: string;
  port: number;
  deliverTo: string;
  seed?: number;
  rateLimits: boolean;
}

export function simulateCommand(): Command {
  return new Command("simulate")
    .description("run the provider simulator alone, and print the settings that point Lapwing at it")
    .option("--deliver-to <url>", "Lapwing's address, where webhooks go", webAddress, "http://127.0.0.1:3000")
    .option("--host <host>", "the address to listen on; the simulator has no sign-in", "127.0.0.1")
    .option("--port <port>", "the port to listen on", wholeNumber(0, 65_535), 4010)
    .option("--seed <number>", "repeat the same ids, tokens and workouts", wholeNumber(0, 2 ** 31 - 1))
    .option("--no-rate-limits", "lift every provider's rate limits")
    .action(simulate);
}

async function simulate(options: SimulateOptions, command: Command): Promise<void> {
  // A new seed each run, or a Lapwing that outlives the simulator would take new workouts for ones it has seen.
  const seed = options.seed ?? randomInt(2 ** 31);
  const simulator = await startSimulator({ ...options, seed, fallback: controlHandler }).catch((error: Error) =>
    command.error(`The simulator cannot listen (${error.message}). Choose another --port or --host.`),
  );
  simulator.deliverTo(options.deliverTo);
  for (const name of PROVIDER_NAMES) simulator.provider(name).addUnconnectedUser();

  for (const [name, value] of Object.entries(simulator.settings())) console.log(`${name}=${value}`);
  console.error(
    `\nControl page: ${simulator.url}\nWebhooks go to ${options.deliverTo}. Seed ${seed}. Ctrl-C stops it.`,
  );
  for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, simulator.close);
}

function webAddress(text: string): string {
  if (!/^https?:\/\//.test(text) || !URL.canParse(text)) throw new InvalidArgumentError("Use an http or https URL.");
  return text;
}
