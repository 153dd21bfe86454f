import FitParser from "fit-file-parser";
import { expect, it } from "vitest";
import { generateFit } from "./generate.ts";

const steps = [
  { intensity: "warmup", seconds: 60 },
  {
    count: 3,
    steps: [
      { intensity: "active", meters: 400, target: { measure: "speed", low: 3.9, high: 4.1 } },
      { intensity: "rest", seconds: 30 },
    ],
  },
  { intensity: "cooldown" },
];

it("follows a guide with a lap for each step, as well or as badly as it is told to", async () => {
  const guide = { steps, reps: { 2: 0.8, 3: 0 }, plugin: { ownerId: "1", externalId: "x" } };
  const file = Buffer.from(generateFit({ start: "2026-11-17T08:00Z", guide }));
  const { laps, messages } = await new FitParser({ mode: "list", force: false }).parseAsync(file);

  expect(laps.map((lap) => lap.wkt_step_index?.value ?? lap.wkt_step_index)).toEqual([0, 1, 2, 1, 2, 1, 2, 4]);
  expect(laps.map((lap) => lap.total_timer_time)).toEqual([60, 100, 30, 125, 30, 2, 30, 120]);
  expect([laps[1].total_distance, laps[3].total_distance]).toEqual([400, 400]);
  expect(messages.workout_step.map((step) => step.duration_value)).toEqual([60_000, 40_000, 30_000, 1, undefined]);
});
