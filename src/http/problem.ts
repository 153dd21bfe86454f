import { STATUS_CODES } from "node:http";
import type { FastifyError, FastifyReply, FastifyRequest } from "fastify";
import { hasZodFastifySchemaValidationErrors } from "fastify-type-provider-zod";
import { z } from "zod";
import { DatabaseUnavailable } from "../platform/db/database.ts";
import { Refusal } from "../platform/refusal.ts";

export const Problem = z
  .object({
    type: z.string(),
    title: z.string(),
    status: z.int(),
    code: z.string().describe("Names the cause, and never changes: `invalid`, `notFound`, `wrongCredentials`, …"),
    detail: z.string(),
    retryAfterS: z.int().optional(),
    errors: z.array(z.object({ field: z.string(), message: z.string() })).optional(),
  })
  .meta({ id: "Problem", description: "An error, as in RFC 9457." });
export type Problem = z.infer<typeof Problem>;

const STATUS_OF: Record<Refusal["reason"], number> = {
  invalid: 400,
  forbidden: 403,
  notFound: 404,
  conflict: 409,
  gone: 410,
  tooLarge: 413,
  tooMany: 429,
};

function codeOf(status: number): string {
  const reason = Object.entries(STATUS_OF).find(([, its]) => its === status)?.[0];
  return reason ?? (status === 401 ? "signedOut" : status < 500 ? "invalid" : "unavailable");
}

export function sendProblem(
  response: FastifyReply,
  status: number,
  detail: string,
  { code = codeOf(status), ...more }: Partial<Pick<Problem, "code" | "errors" | "retryAfterS">> = {},
): FastifyReply {
  const title = STATUS_CODES[status] ?? "Error";
  const problem: Problem = { type: "about:blank", title, status, code, detail, ...more };
  if (status === 401) response.header("www-authenticate", "Bearer");
  if (more.retryAfterS) response.header("retry-after", more.retryAfterS);
  return response.status(status).type("application/problem+json").send(JSON.stringify(problem));
}

function sentencesOf(errors: NonNullable<Problem["errors"]>): string {
  return errors.map(({ field, message }) => `${field}: ${message.replace(/\.$/, "")}.`).join(" ");
}

function sendRefusal(response: FastifyReply, refusal: Refusal): FastifyReply {
  const { reason, field, message, code, retryAfterS } = refusal;
  const status = code === "signedOut" || code === "wrongCredentials" ? 401 : STATUS_OF[reason];
  const errors = field ? [{ field, message }] : undefined;
  return sendProblem(response, status, errors ? sentencesOf(errors) : message, { code, errors, retryAfterS });
}

export function answerError(error: FastifyError, request: FastifyRequest, response: FastifyReply): FastifyReply {
  if (hasZodFastifySchemaValidationErrors(error)) {
    const errors = error.validation.map(({ instancePath, message = "Invalid" }) => ({
      field: instancePath.slice(1).replaceAll("/", ".") || (error.validationContext ?? "body"),
      message,
    }));
    return sendProblem(response, 400, sentencesOf(errors), { errors });
  }
  if (error instanceof Refusal) return sendRefusal(response, error);
  if (error.statusCode && error.statusCode < 500) return sendProblem(response, error.statusCode, error.message);

  if (error instanceof DatabaseUnavailable) {
    return sendProblem(response.header("retry-after", 5), 503, "The database cannot be reached. Try again.");
  }

  // The pattern, since a path may hold a secret.
  request.log.error({ err: error, route: request.routeOptions.url }, "A request failed.");
  return sendProblem(response, 500, "Lapwing could not do this. Its log says why.");
}
