import { Command, InvalidArgumentError } from "commander";
import { createKey, listKeys, revokeKey } from "../accounts/keys.ts";
import { lineOfText } from "../athletes/athletes.ts";
import { printList } from "./print-list.ts";
import { checkPlace, withApp, withAppEvenIfNew } from "./with-app.ts";

function keyName(text: string): string {
  const { data } = lineOfText(200).safeParse(text);
  if (!data) throw new InvalidArgumentError("It must be one line of at most 200 characters.");
  return data;
}

export function keysCommand(): Command {
  const keys = new Command("keys").description("manage API keys");
  keys
    .command("create")
    .description("make a key and print it, this once")
    .requiredOption("--name <name>", "what the key is for", keyName)
    .option("--read-only", "allow it to read and nothing else", false)
    .action(async (options: { name: string; readOnly: boolean }) => {
      const warning = await checkPlace();
      if (warning) console.error(warning);
      console.log((await withAppEvenIfNew((deps) => createKey(deps, options))).key);
    });
  keys
    .command("list")
    .description("print each key's id, last characters, access, date and name")
    .action(() =>
      withApp(({ db }) =>
        printList(
          (page) => listKeys(db, page),
          (key) => [key.id, `…${key.endsWith}`, key.readOnly ? "read-only" : "read-write", key.createdAt, key.name],
        ),
      ),
    );
  keys
    .command("revoke")
    .description("stop a key from working")
    .argument("<id>", "as `lapwing keys list` prints it")
    .action((id: string) => withApp((deps) => revokeKey(deps, id)));
  return keys;
}
