import { STATUS_CODES } from "node:http";
import type { FastifyError, FastifyReply, FastifyRequest } from "fastify";
import { hasZodFastifySchemaValidationErrors } from "fastify-type-provider-zod";
import { z } from "zod";
import { DatabaseUnavailable } from "../platform/db/database.ts";
import { Refusal } from "../platform/refusal.ts";
import { type Complaint, complaintOf } from "./complaints.ts";
import { httpRefusal } from "./refusals.ts";

const broken = {
  rule: z.string().describe("Names the very rule that was broken. Later versions add rules."),
  params: z.record(z.string(), z.union([z.string(), z.number()])).describe("What a sentence about the rule may name."),
};

export const Problem = z
  .object({
    type: z.string(),
    title: z.string(),
    status: z.int(),
    code: z.string().describe("Names the cause, and never changes: `invalid`, `notFound`, `wrongCredentials`, …"),
    ...broken,
    detail: z.string(),
    retryAfterS: z.int().optional(),
    errors: z.array(z.object({ field: z.string(), message: z.string(), ...broken })).optional(),
  })
  .meta({ id: "Problem", description: "An error, as in RFC 9457." });
export type Problem = z.infer<typeof Problem>;

function problemOf(about: Omit<Problem, "type" | "title">): Problem {
  return { type: "about:blank", title: STATUS_CODES[about.status] ?? "Error", ...about };
}

function send(response: FastifyReply, problem: Problem): FastifyReply {
  const { status, retryAfterS } = problem;
  if (status === 401) response.header("www-authenticate", "Bearer");
  if (retryAfterS) response.header("retry-after", retryAfterS);
  return response.status(status).type("application/problem+json").send(JSON.stringify(problem));
}

function sentencesOf(errors: Complaint[]): string {
  return errors.map(({ field, message }) => `${field}: ${message.replace(/\.$/, "")}.`).join(" ");
}

/** A route throws its refusal instead. `status` is for one that the framework has already given a status. */
export function sendRefusal(response: FastifyReply, refusal: Refusal, status = refusal.status): FastifyReply {
  return send(response, problemOfRefusal(refusal, status));
}

export function problemOfRefusal(refusal: Refusal, status = refusal.status): Problem {
  const { code, rule, params, field, message, retryAfterS } = refusal;
  const errors = field ? [{ field, message, rule, params }] : undefined;
  const detail = errors ? sentencesOf(errors) : message;
  return problemOf({ status, code, rule, params, detail, errors, retryAfterS });
}

export function problemOfComplaints(errors: Complaint[]): Problem {
  const { rule = "notValid", params = {} } = errors[0] ?? {};
  return problemOf({ status: 400, code: "invalid", rule, params, detail: sentencesOf(errors), errors });
}

export function answerError(error: FastifyError, request: FastifyRequest, response: FastifyReply): FastifyReply {
  if (hasZodFastifySchemaValidationErrors(error)) {
    const errors = error.validation.map(({ instancePath, keyword, message, params }) => {
      const field = instancePath.slice(1).replaceAll("/", ".") || (error.validationContext ?? "body");
      // The library takes zod's issue apart into these.
      return complaintOf(field, { ...params, code: keyword, message } as z.core.$ZodIssue);
    });
    return send(response, problemOfComplaints(errors));
  }
  if (error instanceof Refusal) return sendRefusal(response, error);
  if (error.statusCode === 413) return sendRefusal(response, httpRefusal("bodyTooLarge"));
  if (error.statusCode === 404) return sendRefusal(response, httpRefusal("noRoute"));
  if (error.statusCode && error.statusCode < 500) {
    return sendRefusal(response, httpRefusal("malformed", { why: error.message }), error.statusCode);
  }
  if (error instanceof DatabaseUnavailable)
    return sendRefusal(response, httpRefusal("databaseAway", { retryAfterS: 5 }));

  // The pattern, since a path may hold a secret.
  request.log.error({ err: error, route: request.routeOptions.url }, "A request failed.");
  return sendRefusal(response, httpRefusal("unavailable"));
}
