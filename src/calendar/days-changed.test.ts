import fc from "fast-check";
import { expect, it } from "vitest";
import { getAthlete } from "../athletes/athletes.ts";
import { setThresholds, thresholdsOf } from "../athletes/thresholds.ts";
import { createPlan } from "../plans/create.ts";
import { deletePlan, editPlan, linkPlan, unlinkPlan } from "../plans/edit.ts";
import { linksOf } from "../plans/pairing.ts";
import { plansWhere } from "../plans/stored-plans.ts";
import { Refusal } from "../platform/refusal.ts";
import { testApp } from "../testing/app.ts";
import { describeOnEngines } from "../testing/storage.ts";
import { trainingDays } from "../training/days.ts";
import { composeActivity } from "./compose.ts";
import { editActivity, joinActivities, setDeleted, splitActivity } from "./edits.ts";
import { figuresOf } from "./figures/figures.ts";
import { dropWorkout, storeWorkout } from "./figures/testing/workouts.ts";
import { dayView } from "./figures/view.ts";
import { groupRecordings } from "./matching.ts";
import { listActivities } from "./search.ts";
import { recordingsWhere } from "./stored-recordings.ts";

const RANGE = { from: "2026-11-10", to: "2026-11-15" };
const NO_THRESHOLDS = {
  ftpW: null,
  restHr: null,
  maxHr: null,
  thresholdHr: null,
  runPaceSPerKm: null,
  swimPaceSPer100m: null,
};

// Few dates and times, so that recordings overlap and plans compete.
const date = fc.constantFrom("2026-08-01", "2026-11-13", "2026-11-14", "2026-11-14");
const sport = fc.constantFrom("run", "run", "ride");
const seconds = fc.constantFrom(1500, 1800, 3000, 3600);
const workout = fc.record({
  itemId: fc.constantFrom(..."abcdefg"),
  start: fc.tuple(date, fc.constantFrom("08:00", "08:30", "17:00")).map(([day, time]) => `${day}T${time}:00Z`),
  sport,
  activeS: seconds,
  distanceM: fc.constantFrom(null, 6000, 9000),
  avgHr: fc.constantFrom(null, 140, 160),
});
const plan = fc.oneof(
  fc.record({ date, sport, durationS: seconds }),
  fc.record({ date, sport, load: fc.integer({ min: 20, max: 90 }) }),
);
const thresholds = fc.constantFrom({ maxHr: 180 }, { maxHr: 200, restHr: 50 }, { runPaceSPerKm: 300 });

const setEntry = ({ deps, id }, date, values) =>
  setThresholds(deps, id, date, values && { ...NO_THRESHOLDS, ...values });

/** Each step's arguments, and what it does with them. `activity` and `plan` pick among those that exist by then. */
const STEPS = {
  arrive: [5, [workout], ({ deps, id }, one) => storeWorkout(deps, id, one)],
  withdraw: [1, [workout], ({ deps, id }, one) => dropWorkout(deps, id, one)],
  edit: [
    1,
    [fc.nat(), fc.record({ sport, rpe: fc.constantFrom(null, 7) })],
    (at, n, changes) => editActivity(at.deps, at.activity(n).id, changes),
  ],
  delete: [1, [fc.nat()], (at, n) => setDeleted(at.deps, at.activity(n).id, !at.activity(n).deleted)],
  split: [1, [fc.nat()], (at, n) => splitActivity(at.deps, at.activity(n).id, [at.activity(n).recordings[0].id])],
  join: [1, [fc.nat(), fc.nat()], (at, n, m) => joinActivities(at.deps, at.activity(n).id, at.activity(m).id)],
  thresholds: [2, [date, fc.option(thresholds)], setEntry],
  plan: [3, [plan], ({ deps, id }, one) => createPlan(deps, id, one)],
  move: [1, [fc.nat(), plan], (at, n, changes) => editPlan(at.deps, at.plan(n).id, changes)],
  unplan: [1, [fc.nat()], (at, n) => deletePlan(at.deps, at.plan(n).id)],
  link: [3, [fc.nat(), fc.nat()], (at, n, m) => linkPlan(at.deps, at.plan(n).id, at.activity(m).id)],
  unlink: [1, [fc.nat()], (at, n) => unlinkPlan(at.deps, at.plan(n).id)],
};
const step = fc.oneof(
  ...Object.entries(STEPS).map(([name, [weight, args]]) => ({
    weight,
    arbitrary: fc.tuple(fc.constant(name), ...args),
  })),
);

async function stored({ deps, id }) {
  const list = async (deleted) => (await listActivities(deps.db, id, { deleted, limit: 500 })).items;
  const activities = [...(await list(false)), ...(await list(true))].sort((a, b) => a.id.localeCompare(b.id));
  return { activities, plans: await plansWhere(deps.db, (eb) => eb("athleteId", "=", id)) };
}

async function take(athlete, [name, ...args]) {
  const { activities, plans } = await stored(athlete);
  const pick = (items) => (n) => items[n % items.length] ?? { id: "none", recordings: [{}] };
  await STEPS[name][2]({ ...athlete, activity: pick(activities), plan: pick(plans) }, ...args).catch((error) => {
    if (!(error instanceof Refusal)) throw error;
  });
}

/** From what sources and people said, in one pass over everything. Only the activities' ids are borrowed. */
async function fromNothing({ deps: { db }, id }) {
  const scorer = { athlete: await getAthlete(db, id), thresholds: await thresholdsOf(db, id) };
  const groups = groupRecordings(await recordingsWhere(db, (eb) => eb("recordings.athleteId", "=", id)));
  const activities = groups.map((group) => composeActivity(group[0].activityId, group, scorer));
  const shown = activities.filter(({ deleted }) => !deleted);
  const words = (await db.selectFrom("manualLinks").selectAll().orderBy("id").execute()).flatMap((word) => {
    const activity = shown.find(({ recordings }) => recordings.some((recording) => recording.id === word.recordingId));
    return activity ? { planId: word.planId, activityId: activity.id, linked: word.linked === 1 } : [];
  });
  const plans = await plansWhere(db, (eb) => eb("athleteId", "=", id));
  const links = linksOf(plans, shown, words);
  const totals = shown.map(({ localDate, load, legs }) => {
    const runM = legs.reduce((sum, leg) => sum + (leg.sport === "run" ? leg.distanceM : 0), 0);
    return { date: localDate, load, runsM: [runM] };
  });
  return {
    activities: activities.sort((a, b) => a.id.localeCompare(b.id)),
    plans: plans.map((one) => ({ ...one, link: links.get(one.id) ?? null })),
    days: trainingDays({ totals, injuries: [], unknown: [], today: RANGE.to }, RANGE).map(dayView),
  };
}

describeOnEngines("what is derived", (engine) => {
  const numRuns = engine === "sqlite" ? 30 : 4;

  it("equals a recompute from nothing after any arrivals, edits, deletions, thresholds and plans", async () => {
    const app = await testApp(engine, { providers: [] });
    const property = fc.asyncProperty(fc.array(step, { minLength: 10, maxLength: 40, size: "max" }), async (steps) => {
      const athlete = { deps: app.deps, id: await app.athlete() };
      for (const one of steps) await take(athlete, one);
      await app.settle();
      const days = (await figuresOf(app.deps, athlete.id, RANGE)).items;
      expect({ ...(await stored(athlete)), days }).toEqual(await fromNothing(athlete));
    });
    await fc.assert(property, { seed: 5, numRuns });
  }, 60_000);

  it("does not depend on the order in which workouts, thresholds and plans came", async () => {
    const app = await testApp(engine, { providers: [] });
    const facts = fc
      .tuple(
        fc.uniqueArray(workout, { minLength: 3, selector: ({ itemId }) => itemId }),
        fc.uniqueArray(fc.tuple(date, thresholds), { selector: ([day]) => day }),
        // Between two plans that fit equally well the older wins, so a day's plans here are for different sports.
        fc.uniqueArray(plan, { minLength: 2, selector: (one) => one.date + one.sport }),
      )
      .map(([workouts, entries, plans]) => [
        ...workouts.map((one) => ["arrive", one]),
        ...entries.map((entry) => ["thresholds", ...entry]),
        ...plans.map((one) => ["plan", one]),
      ]);

    async function outcomeOf(steps) {
      const athlete = { deps: app.deps, id: await app.athlete() };
      for (const one of steps) await take(athlete, one);
      await app.settle();
      const { activities, plans } = await stored(athlete);
      const told = (one) => one && [one.recordings.map(({ sourceId }) => sourceId), one.localDate, one.load].join();
      const paired = ({ date, sport, link }) =>
        [date, sport, link?.ratio, told(activities.find(({ id }) => id === link?.activityId))].join();
      return [activities.map(told).sort(), plans.map(paired).sort(), await figuresOf(app.deps, athlete.id, RANGE)];
    }
    const orders = facts.chain((all) =>
      fc.tuple(fc.constant(all), fc.shuffledSubarray(all, { minLength: all.length })),
    );
    const property = fc.asyncProperty(orders, async ([one, other]) => {
      expect(await outcomeOf(other)).toEqual(await outcomeOf(one));
    });
    await fc.assert(property, { seed: 5, numRuns: Math.ceil(numRuns / 3) });
  }, 60_000);
});
