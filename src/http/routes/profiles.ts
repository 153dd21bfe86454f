import { assignCoach, removeCoach } from "../../accounts/coaching.ts";
import { Link, makeClaimLink } from "../../accounts/links.ts";
import { checkAtOnce, connectionOfProfile, getProfile, listProfiles, ProfileSummary } from "../../coaching/profiles.ts";
import { disconnect } from "../../connections/disconnect.ts";
import { beginErasure } from "../../privacy/erase.ts";
import { listOf, PageQuery, route } from "../route.ts";

/** A profile's id is its athlete's. These routes keep every profile within an admin's reach, and show no training. */
export const profileRoutes = [
  route({
    method: "GET",
    path: "/v1/profiles",
    summary: "List every athlete's profile, with its owner, coaches and connections",
    access: "admin",
    query: PageQuery,
    reply: listOf(ProfileSummary),
    handle: ({ deps, query }) => listProfiles(deps, query),
  }),
  route({
    method: "GET",
    path: "/v1/profiles/{id}",
    summary: "Read a profile's owner, coaches and connections",
    access: "admin",
    reply: ProfileSummary,
    handle: ({ deps, params }) => getProfile(deps, params.id),
  }),
  route({
    method: "PUT",
    path: "/v1/profiles/{id}/coaches/{coachId}",
    summary: "Hand a profile to a coach",
    access: "admin",
    handle: ({ deps, params }) => assignCoach(deps, { athleteId: params.id, coachId: params.coachId }),
  }),
  route({
    method: "DELETE",
    path: "/v1/profiles/{id}/coaches/{coachId}",
    summary: "Take a profile from a coach",
    access: "admin",
    handle: ({ deps, params }) => removeCoach(deps, { athleteId: params.id, coachId: params.coachId }),
  }),
  route({
    method: "POST",
    path: "/v1/profiles/{id}/claim-link",
    summary: "Make the link that hands an unclaimed profile to its athlete",
    access: "admin",
    status: 201,
    reply: Link,
    handle: ({ deps, viewer, params }) => makeClaimLink(deps, viewer, params.id),
  }),
  route({
    method: "DELETE",
    path: "/v1/profiles/{id}/connections/{connectionId}",
    summary: "Disconnect a profile's watch, so that it can be connected elsewhere",
    access: "admin",
    handle: async ({ deps, params }) =>
      disconnect(deps, await connectionOfProfile(deps.db, params), { reason: "disconnected" }),
  }),
  route({
    method: "POST",
    path: "/v1/profiles/{id}/connections/{connectionId}/sync",
    summary: "Ask the provider now whether a profile's connection works",
    access: "admin",
    status: 202,
    handle: async ({ deps, params }) => checkAtOnce(deps, await connectionOfProfile(deps.db, params)),
  }),
  route({
    method: "DELETE",
    path: "/v1/profiles/{id}",
    summary: "Erase any profile and everything held about its athlete, for good",
    access: "admin",
    status: 202,
    handle: ({ deps, params }) => beginErasure(deps, params.id),
  }),
];
