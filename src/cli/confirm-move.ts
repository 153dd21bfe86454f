import { Command } from "commander";
import { confirmMove } from "../jobs/move.ts";
import { withApp } from "./with-app.ts";

export const AFTER_A_MOVE = "Run `lapwing doctor` to see whether each provider's webhooks come to this address.";

export function confirmMoveCommand(): Command {
  return new Command("confirm-move")
    .description("say that a restored or copied installation replaces the original, and let it call the outside")
    .action(() =>
      withApp(async (deps) => {
        const held = await deps.hold.current();
        await confirmMove(deps);
        console.log(held ? `The hold is over. ${AFTER_A_MOVE}` : "This installation is not held.");
      }),
    );
}
