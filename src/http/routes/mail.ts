import { z } from "zod";
import { Email } from "../../accounts/people.ts";
import { chooseMail, MailChanges, MailChoices, mailChoicesOf } from "../../notify/mail/choices.ts";
import { askForConfirmation, confirmAddress } from "../../notify/mail/confirmation.ts";
import { Invitees, mailLink } from "../../notify/mail/invitations.ts";
import { askForReset } from "../../notify/mail/resets.ts";
import { stopMail } from "../../notify/mail/stop.ts";
import { route } from "../route.ts";

const language = z.enum(["en", "es"]).optional();

export const mailRoutes = [
  route({
    method: "POST",
    path: "/v1/forgot-password",
    summary: "Ask for a reset link by mail. The reply is the same whether or not the address has an account",
    access: "public",
    body: z.strictObject({ email: Email, language }),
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
    body: MailChanges,
    reply: MailChoices,
    handle: ({ deps, viewer, body }) => chooseMail(deps, viewer.id, body),
  }),
  route({
    method: "POST",
    path: "/v1/me/mail/confirmation",
    summary: "Ask for the mail with which you confirm your address",
    access: "person",
    body: z.strictObject({ language }),
    status: 202,
    handle: ({ deps, viewer, body }) => askForConfirmation(deps, viewer.id, body.language),
  }),
  route({
    method: "POST",
    path: "/v1/me/mail/confirm",
    summary: "Confirm your address, with what follows the `#` in that mail's link",
    access: "person",
    body: z.strictObject({ token: z.string().max(500) }),
    handle: ({ deps, viewer, body }) => confirmAddress(deps, viewer.id, body.token),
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
