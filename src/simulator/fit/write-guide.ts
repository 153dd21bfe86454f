import { type Guide, type ListedStep, listSteps } from "./guide.ts";
import { MESSAGE, STEP_INTENSITIES, STEP_TARGETS } from "./profile.ts";
import type { Field, FitWriter } from "./writer.ts";

const PLUGIN_FIELDS = ["suuntoplus_plugin_owner_id", "suuntoplus_plugin_external_id"];

/** What a watch keeps of the workout that it followed. */
export function writeGuide(fit: FitWriter, { steps, name = "Workout", keeps = "steps", serial, plugin }: Guide): void {
  if (serial !== undefined) {
    fit.message(MESSAGE.trainingFile, [
      [0, "enum", 5],
      [3, "u32z", serial],
    ]);
  }
  if (plugin) {
    fit.message(MESSAGE.developer, [[3, "u8", 0]]);
    for (const [number, fieldName] of PLUGIN_FIELDS.entries()) {
      fit.message(MESSAGE.fieldDescription, [
        [0, "u8", 0],
        [1, "u8", number],
        [2, "u8", 7],
        [3, "text", fieldName],
      ]);
    }
  }
  if (keeps !== "steps") return;
  const listed = listSteps(steps);
  fit.message(MESSAGE.workout, [
    [6, "u16", listed.length],
    [8, "text", name],
  ]);
  for (const [index, step] of listed.entries()) fit.message(MESSAGE.workoutStep, stepFields(step, index));
}

/** Parallel lists with NULs between, in which another app's plug-in comes first. */
export function pluginFields({ plugin }: Partial<Guide> = {}): Field[] {
  if (!plugin) return [];
  return [
    [0, "text", `other\0${plugin.ownerId}`],
    [1, "text", `zones\0${plugin.externalId}`],
  ];
}

function stepFields(step: ListedStep, index: number): Field[] {
  const leaf = "intensity" in step ? step : undefined;
  const repeat = "from" in step ? step : undefined;
  const { seconds, meters, target } = leaf ?? {};
  const { code = 2, scale = 1, offset = 0 } = target ? STEP_TARGETS[target.measure] : {};
  // As real recordings do, it keeps watts without the offset that a workout file gives them.
  const stored = (value?: number): number | undefined => value && value * scale + (code === 4 ? 0 : offset);
  return [
    [254, "u16", index],
    [1, "enum", repeat ? 6 : seconds ? 0 : meters ? 1 : 5],
    [2, "u32", repeat?.from ?? (seconds ? seconds * 1000 : meters && meters * 100)],
    [3, "enum", leaf && code],
    [4, "u32", repeat?.count ?? 0],
    [5, "u32", stored(target?.low)],
    [6, "u32", stored(target?.high)],
    [7, "enum", leaf && STEP_INTENSITIES.indexOf(leaf.intensity)],
  ];
}
