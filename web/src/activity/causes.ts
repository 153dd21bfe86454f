import { codeOfWarning } from "../../../src/vocabulary/warnings.ts";
import { preferences } from "../preferences.ts";
import { CAUSES } from "../text/causes.ts";
import type { Sentences } from "../text/translation.ts";
import { WARNINGS } from "../text/warnings.ts";

export function causeSentence(code: string | null): string {
  const known: Partial<Sentences<string>> = CAUSES;
  return (known[code ?? ""] ?? CAUSES.unknown)[preferences().language];
}

/** One for each kind, however many legs it is true of. */
export function warningSentences(warnings: string[]): string[] {
  const codes = new Set(warnings.flatMap((warning) => codeOfWarning(warning) ?? []));
  return [...codes].map((code) => WARNINGS[code][preferences().language]);
}
