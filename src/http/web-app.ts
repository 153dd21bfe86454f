import { randomBytes } from "node:crypto";
import { readFile } from "node:fs/promises";
import { extname, join, resolve } from "node:path";
import fastifyStatic from "@fastify/static";
import type { FastifyInstance } from "fastify";
import { z } from "zod";
import { kindsSent, type MailKind, type MailSettings } from "../notify/mail/settings.ts";
import { sendRefusal } from "./problem.ts";
import { httpRefusal } from "./refusals.ts";

const BUILT = resolve(import.meta.dirname, "../../dist/web");
/** A mistyped call to the API must get a problem, never a page. So must a monitor, to which a page means health. */
const NOT_PAGES = /^\/(v1|webhooks|feeds|demo|assets|metrics|healthz?|readyz?)(\/|$)/;

export const WebSettings = z.object({
  tileUrl: z
    .string()
    .refine(
      (text) =>
        /^https?:\/\/[\w.-]+(:\d+)?\//.test(text) &&
        URL.canParse(text) &&
        ["{z}", "{x}", "{y}"].every((part) => text.includes(part)),
      "must be one host's address with {z}, {x} and {y} in it, such as https://tiles.example.com/{z}/{x}/{y}.png",
    )
    .optional(),
  tileCredit: z.string().optional(),
});

/** What the page is told before it makes any request. */
export interface Installation {
  tileUrl: string | null;
  /** The line that the tiles' licence asks for. */
  tileCredit: string | null;
  demo: boolean;
  /** The kinds of mail that it sends. */
  mail: MailKind[];
}

export async function serveWebApp(
  server: FastifyInstance,
  { settings }: { settings: z.infer<typeof WebSettings> & MailSettings },
): Promise<void> {
  await server.register(fastifyStatic, { serve: false, preCompressed: true });

  // Browsers ask for this on any page that names no icon, such as the consent and offline pages.
  server.get("/favicon.ico", { schema: { hide: true } }, (_request, response) =>
    response.sendFile("/icon-192.png", BUILT),
  );

  server.get("/*", { schema: { hide: true } }, async (request, response) => {
    const [path = "/"] = request.url.split("?");
    // An asset's name holds the hash of its content.
    if (/^\/assets\/[\w.-]+$/.test(path)) {
      return response.header("vary", "accept-encoding").sendFile(path, BUILT, { maxAge: "1y", immutable: true });
    }
    if (NOT_PAGES.test(path)) return response.callNotFound();
    if (extname(path) && path !== "/index.html") {
      return /^\/\w[\w.-]*$/.test(path) ? response.sendFile(path, BUILT) : response.callNotFound();
    }

    const page = await readFile(join(BUILT, "index.html"), "utf8").catch(() => null);
    if (page === null) return sendRefusal(response, httpRefusal("notBuilt"));
    const nonce = randomBytes(16).toString("base64");
    // The theme's generated styles carry the nonce, so the app needs no other inline style.
    const policy = String(response.getHeader("content-security-policy")).replace(
      "style-src 'self'",
      `$& 'nonce-${nonce}'`,
    );
    const installation: Installation = {
      tileUrl: settings.tileUrl ?? null,
      tileCredit: settings.tileCredit ?? null,
      mail: kindsSent(settings),
      demo: server.hasRoute({ method: "GET", url: "/demo/state" }),
    };
    return response
      .type("text/html; charset=utf-8")
      .header("cache-control", "no-cache")
      .header("content-security-policy", policy)
      .send(
        page.replace("{{nonce}}", nonce).replace("{{installation}}", encodeURIComponent(JSON.stringify(installation))),
      );
  });
}
