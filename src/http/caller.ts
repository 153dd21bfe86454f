import type { FastifyReply, FastifyRequest } from "fastify";
import type { Viewer } from "../accounts/access.ts";
import { isAthleteToken, viewerOfToken } from "../accounts/athlete-tokens.ts";
import type { AccountDeps } from "../accounts/deps.ts";
import { viewerOfKey } from "../accounts/keys.ts";
import { accountRefusal } from "../accounts/refusals.ts";
import { authOf } from "../accounts/sessions.ts";
import type { AnyRoute } from "./route.ts";

/** Other schemes are left alone: a proxy may ask for a password of its own. */
export function keyOf({ headers }: FastifyRequest): string | undefined {
  return /^Bearer +(.*)$/i.exec(headers.authorization ?? "")?.[1];
}

/** A request with a key or a token is judged by that alone, whatever cookie comes with it. */
export async function identify(
  deps: AccountDeps,
  request: FastifyRequest,
  response: FastifyReply,
  { tokenInQuery }: AnyRoute,
): Promise<Viewer> {
  const [key, cookie] = [keyOf(request), request.headers.cookie];
  const { token } = request.query as { token?: unknown };
  if (key === undefined && tokenInQuery && token !== undefined) return identifyInUrl(deps, String(token));
  if (key !== undefined && isAthleteToken(key)) return identifyToken(deps, key);

  let viewer: Viewer | undefined;
  if (key !== undefined) {
    viewer = await viewerOfKey(deps.db, key);
  } else if (cookie) {
    const session = await (await authOf(deps)).read(cookie);
    if (session.cookies.length > 0) response.header("set-cookie", session.cookies);
    viewer = session.viewer;
  }
  if (!viewer) throw accountRefusal("signedOut");
  return viewer;
}

async function identifyToken(deps: AccountDeps, token: string): Promise<Viewer> {
  const viewer = await viewerOfToken(deps, token);
  if (!viewer) throw accountRefusal("tokenGone");
  return viewer;
}

/** Proxies log addresses, so only a secret that soon expires and can change nothing is taken from one. */
async function identifyInUrl(deps: AccountDeps, token: string): Promise<Viewer> {
  const viewer = isAthleteToken(token) ? await identifyToken(deps, token) : undefined;
  if (!viewer?.readOnly) throw accountRefusal("notForUrl");
  return viewer;
}

/**
 * Stops another site, even a sibling subdomain, from using a visitor's cookie or signing them in. Browsers say where
 * a request comes from in `Sec-Fetch-Site`, or over plain HTTP in `Origin`. A caller with neither is no browser.
 */
export function refuseCrossSite({ settings }: AccountDeps, request: FastifyRequest): void {
  if (request.method === "GET" || request.method === "HEAD" || keyOf(request) !== undefined) return;
  const { origin, "sec-fetch-site": site } = request.headers;
  const ours = site
    ? site === "same-origin" || site === "none"
    : [undefined, settings.publicUrl, `${request.protocol}://${request.host}`].includes(origin);
  if (!ours) throw accountRefusal("crossSite");
}
