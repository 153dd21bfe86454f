import { readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { readWorkout } from "../../formats/read.ts";
import { corpusFile, corpusPath, describeWithCorpus } from "../../testing/needs.ts";
import { intervalsOf } from "../../training/reps/intervals.ts";
import { resolveSteps } from "../../training/steps/resolve.ts";
import { thresholdsOf } from "../../training/testing/legs.ts";

async function found(name, { steps = undefined, ...changes } = {}) {
  const [leg] = (await readWorkout(readFileSync(corpusPath(`workouts/${name}.fit`)))).legs;
  const asked = steps ?? leg.guide?.steps;
  const all = intervalsOf({ ...leg, ...changes }, asked ? resolveSteps(asked, leg.sport, thresholdsOf({})) : null);
  return { ...all, leg, work: all.items.filter(({ kind }) => kind === "work") };
}

const lapsOf = (name) =>
  JSON.parse(readFileSync(corpusPath("workouts/expected.json"), "utf8")).find(({ file }) => file === `${name}.fit`)
    .laps;
const near = (values, within) => values.map((value) => expect.toSatisfy((ours) => Math.abs(ours - value) <= within));

const EFFORT_LAPS = {
  "garmin-run-step-index-only": [1, 3, 5, 7],
  "garmin-run-manual-laps": [1, 3, 5, 7, 10, 12],
  "zwift-ride-workout-laps": [1, 3, 5, 7, 11, 13, 15, 17],
  "garmin-fr920xt-pool-swim-sets": [7, 9, 11, 13, 15, 17, 19, 21, 23, 25, 27, 29, 31, 33, 35, 37, 41, 43],
  "garmin-edge530-ride-steps": [12, 13, 14, 15, 16, 18, 20, 22, 24, 27, 29, 31, 33, 35, 38],
};

describeWithCorpus("real structured workouts", () => {
  it.each(Object.entries(EFFORT_LAPS))("finds the efforts of %s", async (name, numbers) => {
    const laps = numbers.map((number) => lapsOf(name)[number]);
    const { work } = await found(name);
    expect(work.map(({ startS }) => startS)).toEqual(
      near(
        laps.map((lap) => lap.startOffsetS),
        1,
      ),
    );
    expect(work.map(({ activeS }) => activeS)).toEqual(
      near(
        laps.map((lap) => lap.timerS),
        0.01,
      ),
    );
  });

  it("judges a ride by the steps in its file, and the same from its laps alone", async () => {
    const { work, reps, sets, alignedBy, leg } = await found("garmin-edge530-ride-steps");
    expect([alignedBy, reps]).toMatchObject(["stepIndexes", { planned: 15, onTarget: 13 }]);
    expect(work.filter(({ verdict }) => verdict === "under").map(({ result }) => result)).toEqual([292, 294]);
    expect(sets[0]).toEqual({ reps: [7, 8, 9], measure: "power", mean: 359, fade: 0.2808 });

    const bare = await found("garmin-edge530-ride-steps", { laps: leg.laps.map(({ stepIndex: _, ...lap }) => lap) });
    expect([bare.alignedBy, bare.work]).toEqual(["laps", work]);
  });

  it("tells the reps that were done from those given up", async () => {
    const { work, reps } = await found("garmin-edge530-indoor-steps-abandoned");
    const verdicts = work.map(({ verdict }) => verdict);
    expect(verdicts.slice(0, 6)).toEqual(["onTarget", "onTarget", "onTarget", "skipped", "short", "skipped"]);
    expect(reps).toMatchObject({ planned: 21, completed: 3, onTarget: 3 });
  });

  it("reads step indexes against a plan when the file has no steps", async () => {
    const target = { by: "value", measure: "pace", low: 1000 / 270, high: 1000 / 255 };
    const set = [
      { kind: "work", end: { by: "distance", meters: 1000 }, target },
      { kind: "rest", end: { by: "time", seconds: 60 } },
    ];
    const open = (kind) => ({ kind, end: { by: "lap" } });
    const steps = [open("warmup"), { kind: "repeat", count: 6, steps: set }, open("cooldown")];
    const { work, alignedBy } = await found("garmin-run-step-index-only", { steps });
    expect(alignedBy).toBe("stepIndexes");
    expect(work.map(({ verdict }) => verdict)).toEqual([
      "under",
      "onTarget",
      "onTarget",
      "onTarget",
      "skipped",
      "skipped",
    ]);
  });

  // The samples also show a stride and a sprint that got no lap, and a runner who set off 30 s before the watch said.
  it.each([
    ["zwift-ride-workout-laps", [359, 659, 959, 1259, 2159, 2459, 2759, 3059]],
    ["garmin-run-manual-laps", [305, 604, 733, 880, 1032, 1256, 1418, 1571]],
    ["garmin-run-step-index-only", [1, 310, 662, 990]],
  ])("finds the efforts of %s from the samples alone", async (name, starts) => {
    expect((await found(name, { laps: [] })).work.map(({ startS }) => startS)).toEqual(near(starts, 12));
  });

  it.each(["garmin-edge-mtb-road-ride-power", "garmin-fenix6s-trail-run", "wahoo-elemnt-ride-long-pauses"])(
    "takes no hill or junction of %s for an effort",
    async (name) => {
      const [leg] = (await readWorkout(corpusFile(`${name}.fit`))).legs;
      expect(intervalsOf(leg, null).items).toEqual([]);
    },
  );
});
