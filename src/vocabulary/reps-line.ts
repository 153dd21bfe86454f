import type { RepTally } from "./intervals.ts";

// The notification and the web app both say this line, so its words are here and not with either.

const WORDS = {
  en: {
    cannotTell: "Cannot tell how the reps went",
    done: (count: number, of: number) => `${count} of ${of} ${of === 1 ? "rep" : "reps"} done`,
    onTarget: (count: number, of: number) => `${count} of ${of} ${of === 1 ? "rep" : "reps"} on target`,
    unknown: (count: number) => `cannot tell for ${count}`,
    extra: (count: number) => `${count} extra`,
  },
  es: {
    cannotTell: "No se puede saber cómo fueron las repeticiones",
    done: (count: number, of: number) => `${count} de ${of} ${of === 1 ? "repetición hecha" : "repeticiones hechas"}`,
    onTarget: (count: number, of: number) =>
      `${count} de ${of} ${of === 1 ? "repetición" : "repeticiones"} en el objetivo`,
    unknown: (count: number) => `${count} sin poder valorar`,
    extra: (count: number) => `${count} de más`,
  },
};

/** "5 of 6 reps on target". */
export function repsLine(tally: RepTally, language: keyof typeof WORDS): string {
  const { planned, completed, measured, onTarget, unknown, extra } = tally;
  const words = WORDS[language];
  if (unknown === planned && completed === 0) return words.cannotTell;
  // With nothing measured, only the reps that were not found at all are in doubt.
  const untold = measured > 0 ? unknown : unknown + onTarget - completed;
  return [
    measured > 0 ? words.onTarget(onTarget, planned) : words.done(completed, planned),
    untold > 0 ? words.unknown(untold) : [],
    extra > 0 ? words.extra(extra) : [],
  ]
    .flat()
    .join(", ");
}
