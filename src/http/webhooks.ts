import type { FastifyInstance } from "fastify";
import { WebhookRefused } from "../providers/errors.ts";
import { openIntake } from "../sync/intake/intake.ts";
import type { HttpDeps } from "./deps.ts";
import { sendRefusal } from "./problem.ts";
import { httpRefusal } from "./refusals.ts";

/** Above the 10 MB that a provider may send in one batch. */
const LARGEST_BODY_BYTES = 16 * 1024 * 1024;
const NO_BODY = Buffer.alloc(0);

interface Webhook {
  Params: { provider: string; secret?: string };
  Querystring: Record<string, string | undefined>;
  Body: Buffer | undefined;
}

export function serveWebhooks(server: FastifyInstance, deps: HttpDeps): void {
  const intake = openIntake(deps);

  // A signature covers the bytes as they were sent, so nothing may parse them first.
  server.removeAllContentTypeParsers();
  server.addContentTypeParser("*", { parseAs: "buffer" }, (_request, body, done) => done(null, body));

  server.route<Webhook>({
    method: ["GET", "POST"],
    url: "/webhooks/:provider/:secret?",
    bodyLimit: LARGEST_BODY_BYTES,
    // A webhook logs only its failure, which is not worth a logger for each.
    childLoggerFactory: (log) => log,
    async handler({ method, params, query, headers, body = NO_BODY, log }, response) {
      const provider = deps.providers.get(params.provider);
      if (!provider?.receive) return sendRefusal(response, httpRefusal("noSuchProvider"));
      try {
        const { reply } = await intake(provider, {
          method: method === "POST" ? "POST" : "GET",
          pathSecret: params.secret,
          query,
          headers,
          body,
        });
        // Returned, it would be watched until it has been sent, at a cost that nothing here needs to pay.
        void response.send(reply);
      } catch (error) {
        if (error instanceof WebhookRefused) {
          deps.counters.add("refused", provider.name);
          const rule = error.status === 401 ? "notFromProvider" : "malformed";
          return sendRefusal(response, httpRefusal(rule, { why: error.message }));
        }
        log.error({ err: error, provider: provider.name }, "A webhook could not be stored.");
        return sendRefusal(response, httpRefusal("notStored", { retryAfterS: 30 }));
      }
    },
  });
}
