import type { FastifyInstance, FastifyRequest } from "fastify";
import type { ZodTypeProvider } from "fastify-type-provider-zod";
import { z } from "zod";
import { getPerson } from "../accounts/people.ts";
import { accountRefusal } from "../accounts/refusals.ts";
import { signInAs } from "../accounts/sessions.ts";
import { refuseCrossSite } from "../http/caller.ts";
import type { HttpDeps } from "../http/deps.ts";
import { notFound } from "../platform/refusal.ts";
import type { Controls } from "./controls.ts";
import { translateNames } from "./names.ts";
import { demoRefusal } from "./refusals.ts";
import { ACTIONS, LANGUAGES, SEATS } from "./state.ts";

const LOOPBACK = ["127.0.0.1", "localhost", "[::1]"];

const ENTER = {
  params: z.object({ seat: z.enum(SEATS) }),
  querystring: z.object({
    next: z
      .string()
      .regex(/^\/(\w[\w/-]*)?$/, "Must be a path in the app")
      .default("/"),
  }),
};
const ACT = {
  params: z.object({ action: z.enum(ACTIONS) }),
  body: z.object({ athleteId: z.string(), language: z.enum(LANGUAGES).default("en") }),
};

/** Requests wait for `ready`, since the server listens while the club is still being made. */
export async function serveDemo(server: FastifyInstance, deps: HttpDeps, ready: Promise<Controls>): Promise<void> {
  keepCookiesApart(server, `demo${new URL(deps.settings.publicUrl).port}_`);
  translateNames(server, deps);
  await server.register(async (scope) => {
    const demo = scope.withTypeProvider<ZodTypeProvider>();
    demo.addHook("onRequest", async (request, response) => {
      refuseStrangers(request);
      refuseCrossSite(deps, request);
      response.header("cache-control", "no-store");
    });

    demo.get("/demo/state", async () => (await ready).state());
    demo.get("/demo/enter/:seat", { schema: ENTER }, async ({ params, query }, response) => {
      const seated = (await ready).personIn(params.seat);
      if (!seated) throw notFound("person");
      // A visitor may have removed the account.
      const { id } = await getPerson(deps.db, seated.id);
      return response.header("set-cookie", (await signInAs(deps, id)).cookies).redirect(query.next, 303);
    });
    demo.post("/demo/actions/:action", { schema: ACT }, async ({ params, body }) => {
      const controls = await ready;
      await controls.act(params.action, body.athleteId, body.language);
      return controls.state();
    });
  });
}

/** These routes ask for no password, so no other site may reach them: by a link, or by pointing its name at loopback. */
function refuseStrangers({ headers }: FastifyRequest): void {
  if (!LOOPBACK.includes(headers.host?.replace(/:\d+$/, "") ?? "")) {
    throw demoRefusal("notLoopback");
  }
  if (![undefined, "none", "same-origin"].includes(headers["sec-fetch-site"])) throw accountRefusal("crossSite");
}

/** Browsers share cookies between a host's ports, so a sign-in here would end one at a second demo or a real Lapwing. */
function keepCookiesApart(server: FastifyInstance, prefix: string): void {
  server.addHook("onRequest", async ({ headers }) => {
    const ours = headers.cookie?.split(/; */).filter((cookie) => cookie.startsWith(prefix));
    headers.cookie = ours?.map((cookie) => cookie.slice(prefix.length)).join("; ");
  });
  server.addHook("onSend", (_request, response, payload, done) => {
    const cookies = [response.getHeader("set-cookie") ?? []].flat();
    if (cookies.length > 0)
      response.removeHeader("set-cookie").header(
        "set-cookie",
        cookies.map((one) => prefix + one),
      );
    done(null, payload);
  });
}
