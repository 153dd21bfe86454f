import { Argument, Command } from "commander";
import { makeResetLink } from "../accounts/links.ts";
import { getPerson, listPeople, type StaffRole } from "../accounts/people.ts";
import { addRoles, invite } from "../accounts/staff.ts";
import type { AppDeps } from "../app/app.ts";
import { printList } from "./print-list.ts";
import { withApp } from "./with-app.ts";

async function idOfPerson({ db }: AppDeps, email: string): Promise<string> {
  return (await getPerson(db, email.trim().toLowerCase(), "email")).id;
}

export function peopleCommand(): Command {
  const people = new Command("people").description("manage accounts, even when no admin can sign in");
  const rolesArgument = new Argument("<roles...>").choices(["admin", "coach"]);
  people
    .command("list")
    .description("print each person's email address, roles, name and athlete id")
    .action(() =>
      withApp(({ db }) =>
        printList(
          (page) => listPeople(db, page),
          ({ email, roles, name, athleteId }) => [email, roles.join(","), name, athleteId ?? ""],
        ),
      ),
    );
  people
    .command("reset")
    .description("print a link with which someone sets a new password")
    .argument("<email>")
    .action((email: string) =>
      withApp(async (deps) => console.log((await makeResetLink(deps, undefined, await idOfPerson(deps, email))).url)),
    );
  people
    .command("invite")
    .description("print a one-time link for a new coach or admin")
    .addArgument(rolesArgument)
    .action((roles: StaffRole[]) =>
      withApp(async (deps) => console.log((await invite(deps, undefined, { roles })).url)),
    );
  people
    .command("grant")
    .description("give someone more roles")
    .argument("<email>")
    .addArgument(rolesArgument)
    .action((email: string, roles: StaffRole[]) =>
      withApp(async (deps) => {
        const id = await idOfPerson(deps, email);
        await deps.db.transact((tx) => addRoles(tx, id, roles));
      }),
    );
  return people;
}
