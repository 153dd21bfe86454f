import i18next from "i18next";
import { problemOf } from "../api/api.ts";
import { currentFormat } from "../format/use-format.ts";
import { preferences } from "../preferences.ts";
import { fill } from "../text/fill.ts";
import type { Sentences } from "../text/translation.ts";

const AREAS = import.meta.glob<Sentences<string>>("../text/refusals/*.ts", { eager: true, import: "default" });
const SENTENCES: Sentences<string> = Object.assign({}, ...Object.values(AREAS));

interface BrokenRule {
  rule: string;
  params: Record<string, string | number>;
  field?: string;
}

/** In the reader's language and units. A page that is older than the server may meet a rule it does not know. */
export function sentenceOf({ rule, params, field }: BrokenRule): string {
  const sentence = SENTENCES[rule]?.[preferences().language];
  return sentence ? fill(sentence, params, currentFormat(), field) : i18next.t("problem.unknown");
}

/** What went wrong and what to do. */
export function explain(error: unknown): string {
  const problem = problemOf(error);
  return problem ? sentenceOf(problem.errors?.[0] ?? problem) : i18next.t("problem.unreachable");
}
