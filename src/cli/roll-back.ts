import { Command } from "commander";
import { iso } from "../platform/clock.ts";
import { embeddedPaths } from "../platform/data-directory.ts";
import { copiedAt } from "../platform/db/upgrade-copy.ts";
import { readSettings } from "./with-app.ts";

export function rollBackCommand(): Command {
  return new Command("roll-back")
    .description("put a SQLite database back as it was before its last upgrade")
    .option("--yes", "give up all that was stored since", false)
    .action(async ({ yes }: { yes: boolean }) => {
      const { databaseUrl, dataDir } = readSettings();
      if (databaseUrl) throw new Error("Only SQLite is copied before an upgrade. Restore a backup instead.");
      const { database } = embeddedPaths(dataDir);
      const madeAt = copiedAt(database);
      if (madeAt === undefined)
        throw new Error(`${dataDir} has no copy from before an upgrade. Restore a backup instead.`);
      if (!yes) throw new Error(`This gives up all that was stored since ${iso(madeAt)}. To go on, add --yes.`);
      // Loaded only here, so that `--help` does not wait for SQLite.
      await (await import("../platform/db/roll-back.ts")).rollBack(database);
      console.log(
        `The database is as it was at ${iso(madeAt)}. Start the version that ran then: this one would upgrade it again.`,
      );
    });
}
