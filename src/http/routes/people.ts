import { z } from "zod";
import { ApiKey, createKey, listKeys, revokeKey } from "../../accounts/keys.ts";
import { Link, makeResetLink } from "../../accounts/links.ts";
import { listPeople, Person } from "../../accounts/people.ts";
import { Invitation, invite, listInvitations, revokeInvitation, StaffRoles, setRoles } from "../../accounts/staff.ts";
import { lineOfText } from "../../athletes/athletes.ts";
import { removeAccount } from "../../privacy/erase-recovery.ts";
import { listOf, PageQuery, route } from "../route.ts";

export const peopleRoutes = [
  route({
    method: "GET",
    path: "/v1/people",
    summary: "List everyone who has an account",
    access: "admin",
    query: PageQuery,
    reply: listOf(Person),
    handle: ({ deps, query }) => listPeople(deps.db, query),
  }),
  route({
    method: "PUT",
    path: "/v1/people/{id}/roles",
    summary: "Set whether a person is an admin and a coach",
    access: "admin",
    body: z.object({ roles: StaffRoles.describe("Someone who stops being a coach loses their athletes and groups.") }),
    reply: Person,
    handle: ({ deps, params, body }) => setRoles(deps, params.id, body.roles),
  }),
  route({
    method: "DELETE",
    path: "/v1/people/{id}",
    summary: "Remove an account, keeping its athlete's data but for their nights and check-ins",
    access: "admin",
    handle: ({ deps, params }) => removeAccount(deps, params.id),
  }),
  route({
    method: "POST",
    path: "/v1/people/{id}/reset-link",
    summary: "Make a link with which a person sets a new password",
    access: "admin",
    status: 201,
    reply: Link,
    handle: ({ deps, viewer, params }) => makeResetLink(deps, viewer, params.id),
  }),
  route({
    method: "POST",
    path: "/v1/invitations",
    summary: "Make a one-time link for a new coach or admin",
    access: "admin",
    body: z.strictObject({ roles: StaffRoles.min(1), note: lineOfText(200).optional().describe("Who it is for.") }),
    status: 201,
    reply: Link,
    handle: ({ deps, viewer, body }) => invite(deps, viewer, body),
  }),
  route({
    method: "GET",
    path: "/v1/invitations",
    summary: "List the invitations that are still open",
    access: "admin",
    query: PageQuery,
    reply: listOf(Invitation),
    handle: ({ deps, query }) => listInvitations(deps, query),
  }),
  route({
    method: "DELETE",
    path: "/v1/invitations/{id}",
    summary: "Revoke an invitation",
    access: "admin",
    handle: ({ deps, params }) => revokeInvitation(deps.db, params.id),
  }),
  route({
    method: "POST",
    path: "/v1/keys",
    summary: "Make an API key",
    access: "admin",
    body: z.strictObject({ name: lineOfText(200), readOnly: z.boolean().default(false) }),
    status: 201,
    reply: ApiKey.extend({ key: z.string().describe("Shown this once.") }),
    handle: ({ deps, body }) => createKey(deps, body),
  }),
  route({
    method: "GET",
    path: "/v1/keys",
    summary: "List the API keys",
    access: "admin",
    query: PageQuery,
    reply: listOf(ApiKey),
    handle: ({ deps, query }) => listKeys(deps.db, query),
  }),
  route({
    method: "DELETE",
    path: "/v1/keys/{id}",
    summary: "Revoke an API key",
    access: "admin",
    handle: ({ deps, params }) => revokeKey(deps, params.id),
  }),
];
