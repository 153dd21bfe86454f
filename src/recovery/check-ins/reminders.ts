import { Temporal } from "temporal-polyfill";
import { z } from "zod";
import { lockAthlete } from "../../athletes/athletes.ts";
import type { Queries, Tx } from "../../platform/db/database.ts";
import type { Platform } from "../../platform/platform.ts";
import { recoveryRefusal } from "../refusals.ts";
import { type Looker, requireSelf, requireSight } from "../sight.ts";

/** After so long it is no longer the morning that was asked for, as when the server was down. */
const LATEST_HOURS = 3;

export const Reminder = z
  .object({
    localTime: z.iso.time({ precision: -1 }).nullable().describe("`HH:MM` in the athlete's time zone. Null for none."),
  })
  .meta({ id: "CheckInReminder" });
type Reminder = z.infer<typeof Reminder>;

export async function reminderOf(db: Queries, viewer: Looker, athleteId: string): Promise<Reminder> {
  await requireSight(db, viewer, athleteId);
  const own = db.selectFrom("checkInReminders").select("localTime").where("athleteId", "=", athleteId);
  return (await own.executeTakeFirst()) ?? { localTime: null };
}

export function setReminder(deps: Platform, viewer: Looker, athleteId: string, reminder: Reminder): Promise<Reminder> {
  const { localTime } = reminder;
  return deps.db.transact(async (tx) => {
    const athlete = await lockAthlete(tx, athleteId);
    await requireSelf(tx, viewer, athleteId);
    if (localTime !== null && athlete.recovery === "off") throw recoveryRefusal("recoveryOff");
    if (localTime === (await reminderOf(tx, viewer, athleteId)).localTime) return reminder;
    await tx.deleteFrom("checkInReminders").where("athleteId", "=", athleteId).execute();
    if (localTime === null) return reminder;
    // Whoever asks at nine to be reminded at seven means tomorrow.
    const { date, time } = morningIn(athlete.timeZone, deps.clock.now());
    const lastDate = localTime <= time ? date : "";
    await tx.insertInto("checkInReminders").values({ athleteId, localTime, lastDate }).execute();
    return reminder;
  });
}

/** A reminder is due if it is set for between `earliest` and `time`. */
function morningIn(timeZone: string, now: number): { date: string; earliest: string; time: string } {
  const here = Temporal.Instant.fromEpochMilliseconds(Math.round(now)).toZonedDateTimeISO(timeZone).toPlainDateTime();
  const clock = (at: Temporal.PlainDateTime): string => at.toPlainTime().toString({ smallestUnit: "minute" });
  const earliest = here.hour < LATEST_HOURS ? "00:00" : clock(here.subtract({ hours: LATEST_HOURS }));
  return { date: here.toPlainDate().toString(), earliest, time: clock(here) };
}

export interface DueReminder {
  athleteId: string;
  language: "en" | "es";
}

/**
 * Calls `remind` for those whose time has come and who have not checked in, in the transaction that notes the day as
 * dealt with. No due time is stored, so a change of zone or of the clocks needs nothing.
 */
export async function takeDueReminders(
  { db, clock }: Platform,
  remind: (tx: Tx, due: DueReminder[]) => Promise<void>,
): Promise<void> {
  const wanting = (db: Queries) =>
    db
      .selectFrom("checkInReminders as reminder")
      .innerJoin("athletes", "athletes.id", "reminder.athleteId")
      .where("recovery", "!=", "off")
      .where("erasingSince", "is", null);

  for (const { timeZone } of await wanting(db).select("timeZone").distinct().execute()) {
    const { date, earliest, time } = morningIn(timeZone, clock.now());
    const dueIn = (db: Queries) =>
      wanting(db)
        .select(["reminder.athleteId", "language"])
        .where("timeZone", "=", timeZone)
        .where("lastDate", "!=", date)
        .where((eb) => eb.between("localTime", earliest, time))
        .leftJoin("checkIns", (on) => on.onRef("checkIns.athleteId", "=", "athletes.id").on("date", "=", date))
        .where("checkIns.id", "is", null)
        .limit(500);

    while ((await dueIn(db).execute()).length > 0) {
      await db.transact(async (tx) => {
        const due = await dueIn(tx).forKeyShare("athletes").execute();
        if (due.length === 0) return;
        const ids = due.map(({ athleteId }) => athleteId);
        await tx.updateTable("checkInReminders").set({ lastDate: date }).where("athleteId", "in", ids).execute();
        await remind(tx, due);
      });
    }
  }
}
