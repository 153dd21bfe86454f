import { hash } from "node:crypto";
import type { FastifyCorsOptions } from "@fastify/cors";
import type { FastifyHelmetOptions } from "@fastify/helmet";
import { z } from "zod";

/** The source that allows this one style sheet in a page, and no other. */
export function onlyStyle(css: string): string {
  return `'sha256-${hash("sha256", css, "base64")}'`;
}

export function securityHeaders(
  settings: { publicUrl: string; tileUrl?: string | undefined },
  inlineStyles: string[] = [],
): FastifyHelmetOptions {
  const self = ["'self'"];
  return {
    contentSecurityPolicy: {
      useDefaults: false,
      directives: {
        defaultSrc: ["'none'"],
        scriptSrc: self,
        styleSrc: [...self, ...inlineStyles],
        imgSrc: [...self, "data:", ...(settings.tileUrl ? [new URL(settings.tileUrl).origin] : [])],
        fontSrc: self,
        connectSrc: self,
        manifestSrc: self,
        workerSrc: self,
        formAction: self,
        baseUri: ["'none'"],
        frameAncestors: ["'none'"],
      },
    },
    // Other sites under the same domain are not ours to bind.
    strictTransportSecurity: settings.publicUrl.startsWith("https:") && { includeSubDomains: false },
    // Tile servers refuse a request that names no site. They get the origin, and never a path.
    referrerPolicy: { policy: "strict-origin" },
    xFrameOptions: { action: "deny" },
  };
}

export const CorsSettings = z.object({
  corsOrigins: z
    .string()
    .transform((text) =>
      text
        .toLowerCase()
        .split(/[\s,]+/)
        .filter(Boolean),
    )
    .refine(
      (origins) =>
        origins.every((origin) => /^[a-z][a-z0-9+.-]*:\/\/[^/?#@*]+\/?$/.test(origin) && URL.canParse(origin)),
      "must list origins with no path and no wildcard, such as https://app.example.com,http://localhost:5173",
    )
    // As a browser writes it. `origin` would be "null" for the scheme of an app's web view.
    .transform((origins) =>
      origins.map((origin) => new URL(origin)).map(({ protocol, host }) => `${protocol}//${host}`),
    )
    .default([]),
});

/** Credentials are never allowed, so a listed origin gains nothing from a visitor's cookie. */
export function corsRules(origins: string[]): FastifyCorsOptions {
  return {
    origin: origins,
    methods: ["GET", "POST", "PUT", "PATCH", "DELETE"],
    allowedHeaders: ["authorization", "content-type", "idempotency-key", "last-event-id"],
    exposedHeaders: ["content-disposition", "idempotent-replayed", "retry-after"],
    maxAge: 7200,
  };
}
