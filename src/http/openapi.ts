import swagger from "@fastify/swagger";
import type { FastifyInstance, FastifySchema } from "fastify";
import { jsonSchemaTransform, jsonSchemaTransformObject } from "fastify-type-provider-zod";
import { z } from "zod";
import type { Rule } from "../accounts/access.ts";
import { WebhookEvent } from "./event-schemas.ts";
import { KeyHeader, takesKey } from "./idempotency.ts";
import { Problem } from "./problem.ts";
import { type ApiDocument, referencePage } from "./reference.ts";
import { type AnyRoute, PARAM } from "./route.ts";
import { ROUTES } from "./routes/all.ts";

const INTRODUCTION =
  "Send an API key or an athlete's token as `Authorization: Bearer KEY`, or sign in for a cookie. A read-only key may only `GET`. " +
  "Units are in the names, times are ISO 8601, and an unknown value is `null`. " +
  "A list's `nextCursor` is the `cursor` of its next page. Every error is a `Problem`.";

const WHO: Record<Extract<Rule, string> | Exclude<Rule, string>["who"], string> = {
  public: "Needs no key and no sign-in.",
  signedIn: "For any person or key. The reply covers only what the caller may see.",
  person: "For any person who has signed in, but not for a key.",
  coach: "For coaches and keys.",
  admin: "For admins and keys.",
  key: "For keys alone.",
  team: "For the athlete, their coaches and keys.",
  self: "For the athlete and keys, and for a coach until the profile is claimed.",
};

/** Call it before adding the routes that it describes. */
export async function serveOpenApi(server: FastifyInstance): Promise<void> {
  await server.register(swagger, {
    openapi: {
      openapi: "3.1.0",
      info: { title: "Lapwing", version: "1", description: INTRODUCTION, license: { name: "MIT", identifier: "MIT" } },
      servers: [{ url: "/" }],
      tags: Object.keys(ROUTES).map((name) => ({ name })),
      components: {
        securitySchemes: {
          key: { type: "http", scheme: "bearer" },
          session: {
            type: "apiKey",
            in: "cookie",
            name: "lapwing_session",
            description: "Set by signing in. Over HTTPS its name is `__Host-lapwing_session`.",
          },
        },
      },
      security: [{ key: [] }, { session: [] }],
    },
    transform(route) {
      const { schema, url } = jsonSchemaTransform(route);
      // The document and its page are not part of the API.
      return { url, schema: route.schema?.operationId ? { ...schema, ...formOf(schema) } : { hide: true } };
    },
    transformObject: (document) =>
      withoutUnusedSchemas({ ...jsonSchemaTransformObject(document), webhooks: webhooks() }),
  });

  let page: string | undefined;
  server.get("/openapi.json", () => server.swagger());
  server.get("/reference", (_request, response) => {
    // The library's type covers every version of OpenAPI, and this document is known to be 3.1.
    page ??= referencePage(server.swagger() as unknown as ApiDocument);
    return response.type("text/html; charset=utf-8").send(page);
  });
}

const SIGNING_HEADERS = {
  "webhook-id": "The same for every attempt. Drop one that you have seen.",
  "webhook-timestamp": "Of this attempt, in seconds since 1970.",
  "webhook-signature": "As Standard Webhooks has it. There are two while a secret is being rotated.",
};

function refTo(schema: z.ZodType): { $ref: string } {
  return { $ref: `#/components/schemas/${schema.meta()?.id}` };
}

/** The requests that Lapwing makes to an endpoint, by their type. */
function webhooks(): Record<string, object> {
  const parameters = Object.entries(SIGNING_HEADERS).map(([name, description]) => {
    return { name, in: "header", required: true, description, schema: { type: "string" } };
  });
  const entries = WebhookEvent.options.map((body) => {
    const post = {
      operationId: `on${body.meta()?.id}`,
      summary: body.description,
      security: [],
      parameters,
      requestBody: { required: true, content: { "application/json": { schema: refTo(body) } } },
      responses: { "2XX": { description: "Taken. After any other answer it is sent again." } },
    };
    return [body.shape.type.value, { post }];
  });
  return Object.fromEntries(entries);
}

/** The library writes each named schema twice, as input and as output, though most are only ever one of them. */
function withoutUnusedSchemas<Document extends object>(document: Document): Document {
  const { paths, webhooks, components } = document as unknown as ApiDocument;
  const used: ApiDocument["components"]["schemas"] = {};
  function follow(part: unknown): void {
    for (const [, name = ""] of JSON.stringify(part).matchAll(/"#\/components\/schemas\/(.+?)"/g)) {
      const schema = components.schemas[name];
      if (!schema || used[name]) continue;
      used[name] = schema;
      follow(schema);
    }
  }
  follow([paths, webhooks, refTo(WebhookEvent)]);
  return { ...document, components: { ...components, schemas: used } };
}

/** A handler reads its own files as they stream in, so this body is described but never validated. */
function formOf({ consumes }: FastifySchema): FastifySchema {
  if (!consumes) return {};
  const file = { type: "string", contentMediaType: "application/octet-stream" };
  return { body: { type: "object", properties: { file }, required: ["file"] } };
}

export function statusOf({ status, reply, sends }: AnyRoute): number {
  return status ?? (reply || sends ? 200 : 204);
}

/** `GET /v1/athletes/{id}/claim-link` is `getAthletesByIdClaimLink`. */
function operationIdOf({ method, path }: AnyRoute): string {
  const words = path.replace(/^\/v1/, "").replace(PARAM, "by/$1").match(/\w+/g) ?? [];
  return method.toLowerCase() + words.map((word) => word.charAt(0).toUpperCase() + word.slice(1)).join("");
}

export function schemaOf(route: AnyRoute, tag: string): FastifySchema {
  const { access } = route;
  const params = [...route.path.matchAll(PARAM)].map(([, name]) => [name, name === "date" ? z.iso.date() : z.string()]);
  const sent = route.sends && { content: { [route.sends]: { schema: route.streams ?? z.string() } } };
  return {
    operationId: operationIdOf(route),
    summary: route.summary,
    description:
      typeof access === "string"
        ? WHO[access]
        : `${WHO[access.who]}${access.orAdmin ? " An admin may too." : ""}${access.noTokens ? " Not for an athlete's token." : ""}`,
    tags: [tag],
    params: z.object(Object.fromEntries(params)),
    ...(takesKey(route) && { headers: KeyHeader }),
    ...(route.query && { querystring: route.query }),
    ...(route.body && { body: route.body }),
    ...(route.accepts && { consumes: [route.accepts] }),
    ...(access === "public" && { security: [] }),
    ...(access === "key" && { security: [{ key: [] }] }),
    ...(access === "person" && { security: [{ session: [] }] }),
    response: {
      [statusOf(route)]: route.reply ?? sent ?? z.undefined(),
      "4xx": { description: "A refusal", content: { "application/problem+json": { schema: Problem } } },
    },
  };
}
