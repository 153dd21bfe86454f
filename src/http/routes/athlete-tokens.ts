import { theAthlete } from "../../accounts/access.ts";
import { AthleteToken, createAthleteToken, revokeAthleteTokens, TokenRequest } from "../../accounts/athlete-tokens.ts";
import { route } from "../route.ts";

export const athleteTokenRoutes = [
  route({
    method: "POST",
    path: "/v1/athletes/{id}/tokens",
    summary: "Make a short-lived token with which a phone or a browser acts for this athlete alone",
    access: { who: "key", of: theAthlete },
    body: TokenRequest,
    status: 201,
    reply: AthleteToken,
    handle: ({ deps, viewer, params, body }) => createAthleteToken(deps, viewer, params.id, body),
  }),
  route({
    method: "DELETE",
    path: "/v1/athletes/{id}/tokens",
    summary: "Revoke all of an athlete's tokens",
    access: { who: "self", of: theAthlete, noTokens: true },
    handle: ({ deps, params }) => revokeAthleteTokens(deps, params.id),
  }),
  route({
    method: "DELETE",
    path: "/v1/athletes/{id}/tokens/{tokenId}",
    summary: "Revoke one of an athlete's tokens",
    access: { who: "self", of: theAthlete, noTokens: true },
    handle: ({ deps, params }) => revokeAthleteTokens(deps, params.id, params.tokenId),
  }),
];
