import { createHash } from "node:crypto";
import { html, page } from "./page.ts";
import type { Account, Grant, Grants, Scope, Stage } from "./stage.ts";
import { type Call, empty, json, MINUTE_MS, type Route, type SimReply } from "./wire.ts";

interface OAuthRules {
  brand: string;
  consentPath: string;
  tokenPaths: string[];
  /** Where refreshes go, if the token paths take only codes. */
  refreshPath?: string;
  /** Ten minutes by default. */
  codeLifeMs?: number;
  /** What the redirect carries after a denial, beside `state`. OAuth's `error` by default. */
  denialFields?: Record<string, string>;
  /** The reply when this account may have no further token. */
  withholdsToken?(account: Account): SimReply | undefined;
  /** What the consent page offers for this request. */
  scopes(query: URLSearchParams): Scope[];
  /** Why this provider will not show its consent page, beyond the usual reasons. */
  objection?(query: URLSearchParams): string | undefined;
  /** Whether the app may take on this account. */
  hasRoomFor?(account: Account): boolean;
  /** Added to the redirect after consent. */
  redirectFields?(granted: string[]): Record<string, string>;
  /** The code exchange need not repeat `redirect_uri`. */
  forgetsRedirect?: boolean;
  isClient(call: Call): boolean;
  tokenReply(grant: Grant, refreshed: boolean): object;
  refusal?(reason: OAuthRefusal): SimReply;
}

export type OAuthRefusal = "client" | "code" | "refresh" | "grantType";

interface Code {
  account: Account;
  granted: string[];
  query: URLSearchParams;
  expiresAt: number;
}

const STANDARD_ERRORS: Record<OAuthRefusal, string> = {
  client: "invalid_client",
  code: "invalid_grant",
  refresh: "invalid_grant",
  grantType: "unsupported_grant_type",
};

export function standardRefusal(reason: OAuthRefusal): SimReply {
  return json(reason === "client" ? 401 : 400, { error: STANDARD_ERRORS[reason] });
}

/** The consent page, and the token endpoint for its codes and for refresh tokens. */
export function oauthRoutes(stage: Stage, grants: Grants, rules: OAuthRules): Route[] {
  const codes = new Map<string, Code>();
  const refuse = rules.refusal ?? standardRefusal;
  const problem = (status: number, text: string): SimReply =>
    page(status, `${rules.brand} cannot go on`, html`<p>${text}</p>`);

  function consentRoute(method: string, proceed: (call: Call, redirect: URL) => SimReply): Route {
    function answer(call: Call): SimReply {
      const { query } = call;
      const redirect = query.get("redirect_uri") ?? stage.app.redirectUri ?? "";
      if (query.get("client_id") !== stage.app.clientId) return problem(400, "client_id is not a known app.");
      if (query.get("response_type") !== "code") return problem(400, "response_type must be code.");
      if (!URL.canParse(redirect) || redirect !== (stage.app.redirectUri ?? redirect)) {
        return problem(400, "redirect_uri is missing, or is not the one registered.");
      }
      const objection = rules.objection?.(query);
      return objection ? problem(400, objection) : proceed(call, new URL(redirect));
    }
    return { at: `${method} ${rules.consentPath}`, kind: "consent", answer };
  }

  function decide({ query, form }: Call, redirect: URL): SimReply {
    let fields: Record<string, string> = { ...(rules.denialFields ?? { error: "access_denied" }) };
    if (form.get("decision") === "allow") {
      const account = stage.accounts.get(form.get("user") ?? "");
      if (!account) return problem(400, "There is no such user. Add one to the simulator first.");
      if (rules.hasRoomFor?.(account) === false)
        return problem(403, "The app has reached its limit of connected athletes.");
      const granted = rules
        .scopes(query)
        .filter(({ name, box }) => box === "required" || form.getAll("scope").includes(name))
        .map(({ name }) => name);
      const code = stage.random.text(32);
      codes.set(code, { account, granted, query, expiresAt: stage.now() + (rules.codeLifeMs ?? 10 * MINUTE_MS) });
      fields = { code, ...rules.redirectFields?.(granted) };
    }
    const state = query.get("state");
    if (state !== null) fields.state = state;
    for (const [name, value] of Object.entries(fields)) redirect.searchParams.set(name, value);
    return empty(302, { location: redirect.href });
  }

  function exchange(form: URLSearchParams): Grant | undefined {
    const code = codes.get(form.get("code") ?? "");
    codes.delete(form.get("code") ?? "");
    if (!code || stage.now() >= code.expiresAt) return undefined;
    const redirect = code.query.get("redirect_uri");
    if (redirect && !rules.forgetsRedirect && form.get("redirect_uri") !== redirect) return undefined;
    const challenge = code.query.get("code_challenge");
    if (challenge && !proves(form.get("code_verifier") ?? "", challenge)) return undefined;
    return grants.issue(code.account, code.granted);
  }

  function token(call: Call): SimReply {
    if (!rules.isClient(call)) return refuse("client");
    const refreshing = isRefresh(call);
    if (!refreshing && call.form.get("grant_type") !== "authorization_code") return refuse("grantType");
    const account = refreshing
      ? grants.ownerOf(call.form.get("refresh_token") ?? "")
      : codes.get(call.form.get("code") ?? "")?.account;
    const withheld = account && rules.withholdsToken?.(account);
    if (withheld) return withheld;
    const grant = refreshing ? grants.refresh(call.form.get("refresh_token") ?? "") : exchange(call.form);
    if (!grant) return refuse(refreshing ? "refresh" : "code");
    return json(200, rules.tokenReply(grant, refreshing), { "cache-control": "no-store" });
  }

  function tokenRoute(path: string): Route {
    const isMisplaced = (call: Call): boolean =>
      rules.refreshPath !== undefined && isRefresh(call) !== (path === rules.refreshPath);
    return {
      at: `POST ${path}`,
      kind: (call) => (isRefresh(call) ? "refresh" : "token"),
      answer: (call) => (isMisplaced(call) ? refuse("grantType") : token(call)),
    };
  }

  return [
    consentRoute("GET", ({ query }) => consentPage(stage, rules.brand, rules.scopes(query))),
    consentRoute("POST", decide),
    ...rules.tokenPaths.concat(rules.refreshPath ?? []).map(tokenRoute),
  ];
}

function isRefresh(call: Call): boolean {
  return call.form.get("grant_type") === "refresh_token";
}

function proves(verifier: string, challenge: string): boolean {
  return /^[\w.~-]{43,128}$/.test(verifier) && createHash("sha256").update(verifier).digest("base64url") === challenge;
}

function consentPage(stage: Stage, brand: string, scopes: Scope[]): SimReply {
  // Whoever is about to connect is most likely the newest person who has not.
  const accounts = [...stage.accounts.values()].reverse();
  accounts.sort((a, b) => Number(a.connectedAt !== undefined) - Number(b.connectedAt !== undefined));
  const people = accounts.slice(0, 200).map(({ id, name }) => html`<option value="${id}">${name}</option>`);
  const boxes = scopes.map(({ name, box }) => {
    const state = { required: "checked disabled", ticked: "checked", unticked: "" }[box];
    return html`<label><input type="checkbox" name="scope" value="${name}" ${state}> ${name}</label>`;
  });
  return page(
    200,
    `Share your ${brand} data with Lapwing?`,
    html`<form method="post"><label>Sign in as <select name="user">${people}</select></label>
<fieldset><legend>Lapwing may use</legend>${boxes}</fieldset>
<button name="decision" value="allow">Allow</button>
<button name="decision" value="deny" class="plain">Deny</button></form>`,
  );
}
