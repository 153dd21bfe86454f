import { z } from "zod";
import { checked, dropPlanned, keyIn, type Planned } from "../core/planned.ts";
import type { Account, Stage } from "../core/stage.ts";
import { DAY_MS, type SimReply } from "../core/wire.ts";
import type { GuideSteps } from "../fit/guide.ts";
import { envelope } from "./wire.ts";

const SPORTS = { run: "run", trailRun: "run", bike: "ride", swim: "swim", strength: "strength" } as const;
const INTENSITIES = { WarmUp: "warmup", Active: "active", Rest: "rest", CoolDown: "cooldown" } as const;
const MEASURES = {
  RangeOfThresholdHr: "heartRate",
  RangeOfFtp: "power",
  RangeOfThresholdSpeed: "speed",
  RangeOfCandence: "cadence",
} as const;

const ourId = z.int32().positive();
const step = z.object({
  Type: z.literal("Step"),
  Name: z.string(),
  IntensityClass: keyIn(INTENSITIES),
  Length: z.object({ Unit: z.enum(["Second", "Meter", "EndManually"]), Value: z.int().positive().optional() }),
  IntensityTarget: z.object({ Unit: keyIn(MEASURES), MinValue: z.number(), MaxValue: z.number() }).optional(),
});
const repetition = z.object({
  Type: z.literal("Repetition"),
  Length: z.object({ Unit: z.literal("Repetition"), Value: z.int().positive() }),
  Steps: z.array(step).min(1),
});
const workout = z
  .object({
    Id: ourId,
    Title: z.string().min(1),
    WorkoutType: keyIn(SPORTS),
    WorkoutDay: z.iso.date(),
    LastModifiedDate: z.iso.datetime({ local: true }),
    Structure: z.array(z.discriminatedUnion("Type", [step, repetition])).min(1),
  })
  .refine(({ WorkoutType, Structure }) => {
    const units = Structure.flatMap((one) => (one.Type === "Step" ? one : one.Steps)).flatMap(
      (one) => one.IntensityTarget?.Unit ?? [],
    );
    return WorkoutType === "swim"
      ? units.length === 0
      : SPORTS[WorkoutType] === "run" || !units.includes("RangeOfCandence");
  });
const pushSchema = z.object({
  AthleteId: ourId,
  StartDate: z.iso.date(),
  EndDate: z.iso.date(),
  Workouts: z.array(workout).max(30),
});

function guideOf(structure: z.infer<typeof workout>["Structure"]): GuideSteps {
  return structure.map((one) => {
    if (one.Type === "Repetition") return { count: one.Length.Value, steps: guideOf(one.Steps) };
    const { Length, IntensityTarget: band } = one;
    const feet = band?.Unit === "RangeOfCandence" ? 2 : 1;
    const target = band && { measure: MEASURES[band.Unit], low: band.MinValue / feet, high: band.MaxValue / feet };
    return {
      intensity: INTENSITIES[one.IntensityClass],
      [Length.Unit === "Meter" ? "meters" : "seconds"]: Length.Value,
      target,
    };
  });
}

/** It takes the worse reading of what COROS leaves open: a push replaces the app's workouts on its days, and moves none. */
export function planAnswers({ now }: Stage): Record<string, (account: Account, form: URLSearchParams) => SimReply> {
  const dateIn = (days: number): string => new Date(now() + days * DAY_MS).toISOString().slice(0, 10);
  // It is still that day somewhere.
  const today = (): string => dateIn(-0.5);
  const isOpen = ({ foreign, done, date }: Planned): boolean => !foreign && !done && date >= today();

  return {
    "POST /coros/tp/list/push"({ planned }, form) {
      const sent = checked(pushSchema, form.get("data") ?? "");
      if (typeof sent === "string" || sent.StartDate < today() || sent.EndDate > dateIn(365)) return envelope("5001");
      const isWithin = (date: string): boolean => date >= sent.StartDate && date <= sent.EndDate;
      if (!sent.Workouts.every(({ WorkoutDay }) => isWithin(WorkoutDay))) return envelope("5001");
      for (const old of planned.filter((one) => isOpen(one) && isWithin(one.date))) dropPlanned(planned, old);
      for (const { Id, Title: name, WorkoutType, WorkoutDay: date, Structure } of sent.Workouts) {
        const id = String(Id);
        if (planned.some((one) => one.id === id && one.date === date)) continue;
        planned.push({ id, reference: id, date, name, sport: SPORTS[WorkoutType], steps: guideOf(Structure) });
      }
      return envelope("0000", { deletedIds: [] });
    },
    "POST /coros/tp/workout/deleteById"({ planned }, form) {
      const ids = checked(z.array(ourId), form.get("workoutIds") ?? "");
      if (typeof ids === "string") return envelope("5001");
      const found = planned.filter((one) => isOpen(one) && ids.includes(Number(one.id)));
      for (const one of found) dropPlanned(planned, one);
      const successIdList = found.map(({ id }) => Number(id));
      return envelope("0000", { successIdList, failIdList: ids.filter((id) => !successIdList.includes(id)) });
    },
  };
}
