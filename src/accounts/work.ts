import type { BackgroundWork } from "../jobs/work.ts";
import { DAY, HOUR } from "../platform/clock.ts";
import type { AccountDeps } from "./deps.ts";
import { sessionTime } from "./sessions.ts";

/** A comment that was read may still need an answer, so it stays in the inbox this long. */
const READ_KEPT_MS = 7 * DAY;

export function accountWork({ db, clock }: AccountDeps): BackgroundWork {
  async function run(now: number): Promise<void> {
    await db
      .deleteFrom("sessions")
      .where("expiresAt", "<=", sessionTime(clock.now() - now))
      .execute();
    await db.deleteFrom("athleteTokens").where("expiresAt", "<=", now).execute();
    await db.deleteFrom("links").where("expiresAt", "<=", now).execute();
    await db.deleteFrom("attempts").where("endsAt", "<=", clock.now()).execute();
    // No window is this long, unless a clock that was ahead began it.
    await db
      .deleteFrom("attempts")
      .where("endsAt", ">", clock.now() + DAY)
      .execute();
    await db
      .deleteFrom("inboxEntries")
      .where("readAt", "<=", now - READ_KEPT_MS)
      .execute();
  }
  return { handlers: [], chores: [{ name: "drop expired sessions and links", everyMs: HOUR, run }] };
}
