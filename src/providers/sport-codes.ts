import { isIndoorKind, type KINDS_OF, type Kind, type Sport, type SportKind } from "../vocabulary/sport.ts";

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
