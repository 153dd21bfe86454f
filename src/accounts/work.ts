import type { BackgroundWork } from "../jobs/work.ts";
import { HOUR } from "../platform/clock.ts";
import type { AccountDeps } from "./deps.ts";
import { sessionTime } from "./sessions.ts";

export function accountWork({ db, clock }: AccountDeps): BackgroundWork {
  async function run(): Promise<void> {
    await db.deleteFrom("sessions").where("expiresAt", "<=", sessionTime()).execute();
    await db.deleteFrom("links").where("expiresAt", "<=", clock.now()).execute();
    await db.deleteFrom("attempts").where("endsAt", "<=", clock.now()).execute();
  }
  return { handlers: [], chores: [{ name: "drop expired sessions and links", everyMs: HOUR, run }] };
}
