import { Command, Option } from "commander";
import { findFiles } from "../demo/own-files.ts";
import { type DemoOptions, runDemo } from "../demo/run.ts";
import { wholeNumber } from "./whole-number.ts";

export function demoCommand(): Command {
  return new Command("demo")
    .description("try Lapwing with a made-up club and simulated providers, on this machine only")
    .argument("[files...]", "your own FIT, TCX or GPX files, zip or gzip files, or folders")
    .addOption(
      new Option("--port <port>", "the port to listen on (default: 3000, or a free one if that is busy)")
        .env("LAPWING_PORT")
        .argParser(wholeNumber(0, 65_535)),
    )
    .option("--weeks <weeks>", "how much history the club has", wholeNumber(2, 52), 12)
    .action(async (paths: string[], { port, weeks }: Omit<DemoOptions, "files">) => {
      const files = await findFiles(paths);
      const stop = new AbortController();
      // A repeat must not cut the cleaning short: under `npm run`, one Ctrl-C can arrive twice.
      for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => stop.abort());
      await runDemo({ port, weeks, files }, stop);
    });
}
