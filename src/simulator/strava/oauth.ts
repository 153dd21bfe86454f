import { type OAuthRefusal, oauthRoutes } from "../core/oauth.ts";
import type { Grants } from "../core/stage.ts";
import { type Account, hasBasicAuth, hasClientFields, type Stage } from "../core/stage.ts";
import { type Call, empty, int64, type Route, type SimReply, unixS } from "../core/wire.ts";
import { stravaError, unknownApp } from "./wire.ts";

const KNOWN_SCOPES = [
  "read",
  "read_all",
  "profile:read_all",
  "profile:write",
  "activity:read",
  "activity:read_all",
  "activity:write",
];

export function tokenRefusal(reason: OAuthRefusal): SimReply {
  if (reason === "client") return unknownApp();
  if (reason === "refresh") return stravaError(400, "RefreshToken", "refresh_token", "invalid");
  return stravaError(400, "AuthorizationCode", reason === "code" ? "code" : "grant_type", "invalid");
}

export function athlete({ id, name }: Account): object {
  return { id: int64(id), username: null, resource_state: 2, firstname: name, lastname: "" };
}

export function stravaOAuth(stage: Stage, grants: Grants, standing: { athleteCapacity: number }): Route[] {
  const asked = (query: URLSearchParams): string[] => [
    ...new Set(["read", ...(query.get("scope") || "read").split(",")]),
  ];

  function hasRoomFor(account: Account): boolean {
    const others = [...stage.accounts.values()].filter((other) => other !== account && other.connectedAt !== undefined);
    return others.length < standing.athleteCapacity;
  }

  function revoke(call: Call): SimReply {
    const token = call.form.get("token");
    if (!hasBasicAuth(stage, call)) return stravaError(401, "Application", "client_id", "invalid");
    if (!token) return stravaError(400, "AccessToken", "token", "missing");
    const account = grants.ownerOf(token);
    if (account) grants.revoke(account);
    return empty(200);
  }

  return [
    { at: "POST /oauth/revoke", kind: "revoke", answer: revoke },
    ...oauthRoutes(stage, grants, {
      brand: "Strava",
      consentPath: "/oauth/authorize",
      tokenPaths: ["/oauth/token", "/api/v3/oauth/token"],
      scopes: (query) => asked(query).map((name) => ({ name, box: name === "read" ? "required" : "ticked" })),
      objection: (query) =>
        asked(query).every((name) => KNOWN_SCOPES.includes(name))
          ? undefined
          : "scope must be a comma list of known scopes.",
      hasRoomFor,
      redirectFields: (granted) => ({ scope: granted.join(",") }),
      forgetsRedirect: true,
      isClient: (call) => hasClientFields(stage, call.form),
      refusal: tokenRefusal,
      tokenReply: (grant, refreshed) => ({
        token_type: "Bearer",
        expires_at: unixS(grant.expiresAt),
        expires_in: unixS(grant.expiresAt - stage.now()),
        refresh_token: grant.refreshToken,
        access_token: grant.accessToken,
        athlete: refreshed ? undefined : athlete(grant.account),
      }),
    }),
  ];
}
