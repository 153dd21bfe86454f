import { Command } from "commander";
import { resealAll } from "../platform/reseal.ts";
import { readSettings, withApp } from "./with-app.ts";

export function resealCommand(): Command {
  return new Command("reseal")
    .description("move everything sealed with LAPWING_PREVIOUS_SECRET to LAPWING_SECRET")
    .action(async () => {
      if (!readSettings().previousSecret) {
        throw new Error("Set the new secret as LAPWING_SECRET and the old one as LAPWING_PREVIOUS_SECRET first.");
      }
      const { changed, unreadable, complete } = await withApp(resealAll);
      console.log(`Values resealed: ${changed}.`);
      if (unreadable > 0) console.log(`Values that neither secret opens, left as they are: ${unreadable}.`);
      if (!complete) {
        throw new Error("A process still seals with the old secret. Restart it with the new one, and run this again.");
      }
      console.log(
        "Nothing needs the old secret now. If every process has the new one, LAPWING_PREVIOUS_SECRET can go.\n" +
          "Keep a copy for as long as you keep backups made before today.",
      );
    });
}
