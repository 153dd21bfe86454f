import { dateInZone, zoneOffsetS } from "../athletes/local-time.ts";
import { HOUR } from "../platform/clock.ts";
import { checkIn } from "../recovery/check-ins/check-ins.ts";
import type { CheckInInput } from "../recovery/check-ins/view.ts";
import { type Baseline, BY_HAND } from "../recovery/choice.ts";
import { setConsent } from "../recovery/consent.ts";
import { recordReadings } from "../recovery/record.ts";
import { ALL_DATES, readRecovery } from "../recovery/series.ts";
import { seededRandom } from "../simulator/random.ts";
import { addDays } from "../training/dates.ts";
import { LOOKBACK_DAYS } from "../training/recovery/normal.ts";
import { CAST, physiologyOf } from "./cast.ts";
import type { Member, Rig } from "./club.ts";

const CHECK_IN_DAYS = 21;
const WAKING_HOUR = 8;
const FIELDS = { sleep: "sleepS", hrv: "hrvMs", restingHr: "restingHr" } as const;

/** For those whose watch sends no nights. */
const FROM_AN_APP: Record<keyof typeof FIELDS, Baseline> = {
  sleep: { source: "made-up-app", measure: "sleepS", method: "unstated" },
  hrv: { source: "made-up-app", measure: "hrvRmssdMs", method: "unstated" },
  restingHr: { source: "made-up-app", measure: "restingHr", method: "unstated" },
};

interface Morning {
  date: string;
  daysAgo: number;
  night: { sleepS: number; hrvMs: number; restingHr: number };
  weightKg: number | null;
  feeling: CheckInInput;
}

/** Those who want to turn recovery on, and their nights and check-ins arrive. */
export async function sleepClub(rig: Rig, members: Member[], weeks: number): Promise<void> {
  const { deps } = rig;
  const sleepers = members
    .filter(({ character }) => character.sharing.recovery !== "off")
    .map((member) => ({ member, mornings: morningsOf(member, deps.clock.now(), weeks) }));
  for (const { member, mornings } of sleepers) {
    const { athleteId, character, provider, user } = member;
    await deps.db.transact((tx) => setConsent(deps, tx, athleteId, character.sharing));
    await rig.settle();
    if (!provider.hasNights) continue;
    // Each is known to the provider, so that no later check removes one. Only the last is announced.
    const utcOffsetS = zoneOffsetS(character.home.timeZone, deps.clock.now());
    const nights = mornings.map(({ date, night }) => ({ date, ...night, utcOffsetS }));
    for (const night of nights.slice(0, -1)) provider.recordNight(user, night);
    await provider.sleep(user, nights.at(-1));
  }
  await rig.settle();
  await Promise.all(sleepers.map(({ member, mornings }) => storePast(rig, member, mornings)));
  await rig.settle();
}

/** Earlier nights are stored at once, as an export's are, and measured in the way that last night was. */
async function storePast({ deps }: Rig, { athleteId, person, provider }: Member, mornings: Morning[]): Promise<void> {
  const arrived = (await readRecovery(deps.db, person, [{ id: athleteId }], ALL_DATES)).get(athleteId);
  const quantities = ["sleep", "hrv", "restingHr"] as const;
  const baselines = quantities.flatMap((quantity) => {
    const [baseline] = provider.hasNights ? (arrived?.[quantity] ?? []) : [FROM_AN_APP[quantity]];
    return baseline ? { ...baseline, of: ({ night }: Morning): number => night[FIELDS[quantity]] } : [];
  });
  const scales = { source: BY_HAND, measure: "weightKg", method: "unstated" } as const;
  await deps.db.transact(async (tx) => {
    for (const { source, measure, method, of } of [
      ...baselines,
      { ...scales, of: (one: Morning) => one.weightKg ?? 0 },
    ]) {
      const readings = mornings.map((one) => ({ date: one.date, measure, method, value: of(one), rank: [-1] }));
      await recordReadings(deps, tx, { athleteId, source, readings, mode: "pushed", cause: "history" });
    }
  });
  // The visitor has today's still to give.
  const firstDue = CAST[0]?.name === person.name ? 1 : 0;
  for (const { date, daysAgo, feeling } of mornings) {
    if (daysAgo >= firstDue && daysAgo <= CHECK_IN_DAYS) await checkIn(deps, person, { athleteId, date }, feeling);
  }
}

/** Oldest first. A long day costs the night after it, and now and then the watch is left on its charger. */
function morningsOf({ character, season }: Member, now: number, weeks: number): Morning[] {
  const { home, level, age, story, name } = character;
  const { restHr, weightKg } = physiologyOf(character);
  const today = dateInZone(now, home.timeZone);
  const firstAgo = dateInZone(now - WAKING_HOUR * HOUR, home.timeZone) === today ? 0 : 1;
  const hoursOn = new Map(season.map(({ daysAgo, done }) => [daysAgo, (done?.durationS ?? 0) / 3600]));
  const mornings: Morning[] = [];
  for (let daysAgo = Math.max(weeks * 7, LOOKBACK_DAYS); daysAgo >= firstAgo; daysAgo--) {
    const random = seededRandom(daysAgo, name);
    const chance = (): number => random.next() + random.next() - 1;
    if (daysAgo > 2 && random.next() < 0.07) continue;
    const hours = Math.min(2, hoursOn.get(daysAgo + 1) ?? 0);
    const strain = story === "lowHrv" ? Math.min(1, Math.max(0, (9 - daysAgo) / 4)) : 0;
    const slept = chance() - strain * 0.7;
    const answer = (value: number): number => Math.min(5, Math.max(1, Math.round(value)));
    mornings.push({
      date: addDays(today, -daysAgo),
      daysAgo,
      night: {
        sleepS: 60 * Math.round(445 + 60 * slept),
        hrvMs: Math.round((85 - 0.9 * age + 25 * level) * Math.exp(0.17 * chance() - 0.06 * hours - 0.24 * strain)),
        restingHr: Math.round((restHr ?? 55) + 3 * chance() + hours + 3 * strain),
      },
      weightKg: daysAgo % 3 === 1 ? Math.round(10 * (weightKg ?? 70) + 8 * chance() + daysAgo / 10) / 10 : null,
      feeling: {
        sleep: answer(2.2 - 1.4 * slept),
        fatigue: answer(1.8 + 0.6 * hours + 2 * strain + 0.6 * chance()),
        stress: answer(2 + chance()),
        soreness: answer(1.5 + 0.7 * hours + 0.6 * chance()),
        pain: story === "missedPlans" && daysAgo <= 2 ? { where: ["knee"], side: "right" } : null,
      },
    });
  }
  return mornings;
}
