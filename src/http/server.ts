import cors from "@fastify/cors";
import helmet from "@fastify/helmet";
import multipart from "@fastify/multipart";
import Fastify, { type FastifyBaseLogger, type FastifyInstance, LogController } from "fastify";
import { serializerCompiler, validatorCompiler } from "fastify-type-provider-zod";
import { serveApi } from "./api.ts";
import type { HttpDeps } from "./deps.ts";
import { corsRules, onlyStyle, securityHeaders } from "./headers.ts";
import { serveHealth } from "./health.ts";
import { serveOpenApi } from "./openapi.ts";
import { answerError, sendRefusal } from "./problem.ts";
import { warnOfProxy } from "./proxy.ts";
import { REFERENCE_STYLE } from "./reference.ts";
import { httpRefusal } from "./refusals.ts";
import { CONSENT_STYLE } from "./routes/consent-page.ts";
import { vitalsOf } from "./vitals.ts";
import { serveWebApp } from "./web-app.ts";
import { serveWebhooks } from "./webhooks.ts";

export async function buildServer(deps: HttpDeps): Promise<FastifyInstance> {
  const loggerInstance: FastifyBaseLogger = deps.log;
  // Requests are not logged, since a webhook's path may hold its secret.
  const server = Fastify({
    loggerInstance,
    logController: new LogController({ disableRequestLogging: true }),
    trustProxy: deps.settings.trustProxy,
    frameworkErrors: answerError,
    routerOptions: { maxParamLength: 500 },
  });
  server.setValidatorCompiler(validatorCompiler);
  server.setSerializerCompiler(serializerCompiler);
  server.setErrorHandler(answerError);
  const { countReply } = vitalsOf(deps);
  server.addHook("onResponse", (_request, response, done) => {
    countReply(response.statusCode);
    done();
  });
  server.setNotFoundHandler((_request, response) => sendRefusal(response, httpRefusal("noRoute")));

  await server.register(async (scope) => serveWebhooks(scope, deps));
  await server.register(async (scope) => serveHealth(scope, deps));
  await server.register(async (site) => {
    await site.register(helmet, securityHeaders(deps.settings, [REFERENCE_STYLE, CONSENT_STYLE].map(onlyStyle)));
    warnOfProxy(site, deps);
    await site.register(multipart);
    await serveOpenApi(site);
    await site.register(async (scope) => {
      if (deps.settings.corsOrigins.length > 0) await scope.register(cors, corsRules(deps.settings.corsOrigins));
      serveApi(scope, deps);
    });
  });
  await server.register(async (scope) => {
    await scope.register(helmet, securityHeaders(deps.settings));
    await serveWebApp(scope, deps);
  });
  return server;
}
