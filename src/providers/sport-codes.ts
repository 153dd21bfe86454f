import { isIndoorKind, type KINDS_OF, type Kind, type Sport, type SportKind } from "../vocabulary/sport.ts";
import { sportNamed } from "../vocabulary/sport-words.ts";

/** A sport, or a sport and one of its kinds: `run trail`. */
type Meaning = { [One in Sport]: One | `${One} ${(typeof KINDS_OF)[One][number]}` }[Sport];

export const OTHER_SPORT: SportKind = { sport: "other", kind: null, indoor: false };

/** Looks up a provider's code for a sport. Undefined for one that is not in the table. */
export function sportTable<Code>(table: { [M in Meaning]?: Code[] }): (code: Code | null) => SportKind | undefined {
  const byCode = new Map<Code | null, SportKind>();
  for (const [meaning, codes] of Object.entries(table)) {
    const [sport, kind = null] = meaning.split(" ") as [Sport, Kind?];
    for (const code of codes) byCode.set(code, { sport, kind, indoor: isIndoorKind(kind) });
  }
  return (code) => byCode.get(code);
}

const MACHINES: Partial<Record<Sport, Kind>> = { run: "treadmill", walk: "treadmill", ride: "trainer", row: "machine" };

/** For a provider that has no sport for a treadmill or a trainer, and marks them with a flag. */
export function sportOnTrainer(name: string | null, trainer: boolean): SportKind {
  const { sport, kind, indoor } = sportNamed(name);
  return { sport, kind: kind ?? ((trainer && MACHINES[sport]) || null), indoor: indoor || trainer };
}
