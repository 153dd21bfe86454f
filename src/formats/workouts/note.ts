import { STEP_LIMITS } from "../../vocabulary/step-terms.ts";
import { cut } from "../../vocabulary/text.ts";

/** What a file says about a step, as one line with nothing said twice. */
export function noteOf(remarks: (string | undefined)[]): string {
  const lines = remarks.map((remark = "") => remark.replace(/[\p{Cc}\s]+/gu, " ").trim());
  return cut([...new Set(lines)].filter(Boolean).join(" · "), STEP_LIMITS.note).trim();
}
