import type { z } from "zod";
import type { Params, Refusal } from "../platform/refusal.ts";
import { fieldRefusal } from "./refusals.ts";

export interface Complaint {
  field: string;
  message: string;
  rule: string;
  params: Params;
}

const FORMATS: Record<string, "notEmail" | "notDate" | "notTime"> = {
  email: "notEmail",
  date: "notDate",
  datetime: "notTime",
};

/** Gives what a schema found the name of a rule, by which an app can say it in the person's language and units. */
export function complaintOf(field: string, issue: z.core.$ZodIssue): Complaint {
  if (issue.code === "custom" && issue.params?.rule) {
    return { field, message: issue.message, rule: issue.params.rule, params: issue.params.params };
  }
  const { message, rule, params } = refusalOf(issue);
  return { field, message, rule, params };
}

function refusalOf(issue: z.core.$ZodIssue): Refusal {
  const why = issue.message;
  switch (issue.code) {
    case "invalid_type":
      if (/received (undefined|null)$/.test(why)) return fieldRefusal("required");
      if (issue.expected === "int") return fieldRefusal("notWhole");
      return issue.expected === "number" ? fieldRefusal("notNumber") : fieldRefusal("notValid", { why });
    case "too_small": {
      const limit = Number(issue.minimum);
      if (issue.origin === "string") return limit > 1 ? fieldRefusal("tooShort", { limit }) : fieldRefusal("required");
      if (issue.origin === "array") return fieldRefusal("tooFewItems", { limit });
      return fieldRefusal(issue.inclusive ? "atLeast" : "above", { limit });
    }
    case "too_big": {
      const limit = Number(issue.maximum);
      if (issue.origin === "string") return fieldRefusal("tooLong", { limit });
      if (issue.origin === "array") return fieldRefusal("tooManyItems", { limit });
      return fieldRefusal(issue.inclusive ? "atMost" : "below", { limit });
    }
    case "invalid_format": {
      const rule = FORMATS[issue.format];
      return rule ? fieldRefusal(rule) : fieldRefusal("notValid", { why });
    }
    case "invalid_value":
      return fieldRefusal("notAChoice", { why });
    default:
      return fieldRefusal("notValid", { why });
  }
}
