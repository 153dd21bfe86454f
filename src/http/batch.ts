import { z } from "zod";
import { Refusal } from "../platform/refusal.ts";
import { complaintOf } from "./complaints.ts";
import { Problem, problemOfComplaints, problemOfRefusal } from "./problem.ts";

/** A row that its schema did not take. */
export class BadRow {
  readonly problem: Problem;

  constructor(issues: z.core.$ZodIssue[]) {
    this.problem = problemOfComplaints(issues.map((issue) => complaintOf(issue.path.join(".") || "row", issue)));
  }
}

/** The rows of a batch. One that is not valid becomes a `BadRow`, and so does not fail the request. */
export function rowsOf<Row extends z.ZodType>(
  row: Row,
  most: number,
): z.ZodType<(z.output<Row> | BadRow)[], z.input<Row>[]> {
  // The OpenAPI document asks for the fallback with no context, and zod expects it to be of the row's own type.
  const lenient = row.catch((context) => (context && new BadRow(context.error.issues)) as z.output<Row>);
  return z.array(lenient).max(most) as z.ZodType<(z.output<Row> | BadRow)[], z.input<Row>[]>;
}

export const RowResult = z.object({
  result: z.enum(["created", "updated", "deleted", "unchanged", "refused"]),
  problem: Problem.nullable().describe("Why it was refused."),
});

export function refusedRow(fault: BadRow | Refusal): { result: "refused"; problem: Problem } {
  return { result: "refused", problem: fault instanceof BadRow ? fault.problem : problemOfRefusal(fault) };
}

/** Works through the rows in order. `blank` is what a refused row has in place of the work's result. */
export async function eachRow<Row, Done extends { result: string }, Blank>(
  rows: (Row | BadRow)[],
  blank: Blank,
  work: (row: Row) => Promise<Done>,
): Promise<((Done & { problem: null }) | (Blank & ReturnType<typeof refusedRow>))[]> {
  const results = [];
  for (const row of rows) {
    try {
      results.push(row instanceof BadRow ? { ...blank, ...refusedRow(row) } : { ...(await work(row)), problem: null });
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      results.push({ ...blank, ...refusedRow(error) });
    }
  }
  return results;
}
