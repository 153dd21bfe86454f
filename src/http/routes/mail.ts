import { z } from "zod";
import { Email } from "../../accounts/people.ts";
import { chooseMail, MailChoices, mailChoicesOf } from "../../notify/mail/choices.ts";
import { Invitees, mailLink } from "../../notify/mail/invitations.ts";
import { askForReset } from "../../notify/mail/resets.ts";
import { stopMail } from "../../notify/mail/stop.ts";
import { route } from "../route.ts";

export const mailRoutes = [
  route({
    method: "POST",
    path: "/v1/forgot-password",
    summary: "Ask for a reset link by mail. The reply is the same whether or not the address has an account",
    access: "public",
    body: z.strictObject({ email: Email, language: z.enum(["en", "es"]).optional() }),
    status: 202,
    handle: ({ deps, body, request }) => askForReset(deps, { ...body, ip: request.ip }),
  }),
  route({
    method: "POST",
    path: "/v1/links/{id}/mail",
    summary: "Mail a join link, a claim link or an invitation that you made",
    access: "signedIn",
    body: Invitees,
    status: 202,
    handle: ({ deps, viewer, params, body }) => mailLink(deps, viewer, params.id, body),
  }),
  route({
    method: "GET",
    path: "/v1/me/mail",
    summary: "See which mail you get",
    access: "person",
    reply: MailChoices,
    handle: ({ deps, viewer }) => mailChoicesOf(deps.db, viewer.id),
  }),
  route({
    method: "PATCH",
    path: "/v1/me/mail",
    summary: "Choose which mail you get, and what it may say",
    access: "person",
    body: MailChoices.partial().strict(),
    reply: MailChoices,
    handle: ({ deps, viewer, body }) => chooseMail(deps, viewer.id, body),
  }),
  route({
    method: "POST",
    path: "/unsubscribe",
    summary: "Stop one kind of mail, with the link at its foot or in its List-Unsubscribe header",
    access: "public",
    fromMailPrograms: true,
    query: z.object({ token: z.string().max(500) }),
    repeat: "free",
    status: 200,
    handle: ({ deps, query }) => stopMail(deps, query.token),
  }),
];
