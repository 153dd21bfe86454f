import { Command } from "commander";
import { contentsOf } from "../platform/backup/manifest.ts";
import { restore, verifyBackup } from "../platform/backup/restore.ts";
import { withAppEvenIfNew } from "./with-app.ts";

export function restoreCommand(): Command {
  return new Command("restore")
    .description("verify a backup, and load it into an empty installation on either database")
    .argument("<directory>", "made by `lapwing backup`")
    .option("--check", "only verify it", false)
    .action(async (directory: string, { check }: { check: boolean }) => {
      if (check) console.log(`The backup is whole: ${contentsOf(await verifyBackup(directory))}.`);
      else console.log(`Restored ${contentsOf(await withAppEvenIfNew((deps) => restore(deps, directory)))}.`);
    });
}
