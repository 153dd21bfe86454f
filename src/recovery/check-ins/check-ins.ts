import { isDeepStrictEqual } from "node:util";
import { type Athlete, lockAthlete } from "../../athletes/athletes.ts";
import { checkDate } from "../../athletes/local-time.ts";
import { announce } from "../../events/outbox.ts";
import type { Tx } from "../../platform/db/database.ts";
import type { Platform } from "../../platform/platform.ts";
import { BODY_PARTS, CHECK_IN_ITEMS } from "../../vocabulary/check-in.ts";
import { recoveryRefusal } from "../refusals.ts";
import { ANY_KEY, type Looker, requireSelf, sightOf } from "../sight.ts";
import { checkInsOf } from "./read.ts";
import type { CheckInInput, CheckInView } from "./view.ts";

interface Morning {
  athleteId: string;
  date: string;
}

/** Replaces that date's. Only the athlete can say how they feel. */
export function checkIn(deps: Platform, viewer: Looker, morning: Morning, input: CheckInInput): Promise<CheckInView> {
  const answers = answersOf(input);
  return deps.db.transact(async (tx) => {
    const { athlete, before } = await lockMorning(tx, viewer, morning);
    if (athlete.recovery === "off") throw recoveryRefusal("recoveryOff");
    // A day's grace, for someone who is east of home.
    checkDate("date", morning.date, { now: deps.clock.now(), timeZone: athlete.timeZone, mostDaysAhead: 1 });
    if (!answers.pain && CHECK_IN_ITEMS.every((item) => answers[item] === null)) throw recoveryRefusal("noAnswer");

    const after = { id: before?.id ?? deps.newId(), ...morning, ...answers };
    if (isDeepStrictEqual(before, after)) return after;
    const row = { ...after, pain: after.pain && JSON.stringify(after.pain) };
    await tx
      .insertInto("checkIns")
      .values(row)
      .onConflict((stored) => stored.column("id").doUpdateSet(row))
      .execute();
    await tell(deps, tx, "checkIn.updated", after);
    return after;
  });
}

/** Safe to repeat, and possible with recovery off. */
export function deleteCheckIn(deps: Platform, viewer: Looker, morning: Morning): Promise<void> {
  return deps.db.transact(async (tx) => {
    const { athlete, before } = await lockMorning(tx, viewer, morning);
    if (!before) return;
    await tx.deleteFrom("checkIns").where("id", "=", before.id).execute();
    if (athlete.recovery !== "off") await tell(deps, tx, "checkIn.deleted", before);
  });
}

async function lockMorning(
  tx: Tx,
  viewer: Looker,
  { athleteId, date }: Morning,
): Promise<{ athlete: Athlete; before: CheckInView | undefined }> {
  const athlete = await lockAthlete(tx, athleteId);
  await requireSelf(tx, viewer, athleteId);
  const [before] = await checkInsOf(tx, [athleteId], { from: date, to: date });
  return { athlete, before };
}

function answersOf(input: CheckInInput): Omit<CheckInView, "id" | keyof Morning> {
  const { sleep = null, fatigue = null, stress = null, soreness = null, pain } = input;
  if (!pain) return { sleep, fatigue, stress, soreness, pain: null };
  const where = BODY_PARTS.filter((part) => pain.where.includes(part));
  return { sleep, fatigue, stress, soreness, pain: { where, side: pain.side ?? null, note: pain.note ?? null } };
}

async function tell(
  deps: Platform,
  tx: Tx,
  type: `checkIn.${"updated" | "deleted"}`,
  { id, athleteId, date }: CheckInView,
): Promise<void> {
  const unlisted = (await sightOf(tx, ANY_KEY, athleteId)) === "nothing";
  announce(deps, tx, [{ type, athleteId, data: { origin: "edit", checkInId: id, date }, unlisted }]);
}
