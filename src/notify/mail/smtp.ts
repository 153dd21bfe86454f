import type { NodemailerError, SendMailOptions, Transporter } from "nodemailer";
import { SECOND } from "../../platform/clock.ts";
import { cut } from "../../vocabulary/text.ts";
import type { NotifyDeps } from "../deps.ts";
import type { SmtpServer } from "./settings.ts";

export interface SmtpFault {
  /** Safe to log and to show to an admin. */
  note: string;
  /** The server will never take this recipient or this text. Any other fault may pass, or be mended in the settings. */
  final: boolean;
  /** The server read the text before it refused, and may have kept or quoted it. */
  wasRead: boolean;
}

/** Null once the server has accepted the message. */
export function submit(deps: NotifyDeps, server: SmtpServer, message: SendMailOptions): Promise<SmtpFault | null> {
  return talk(deps, server, (transport) => transport.sendMail(message));
}

/** Connects and signs in, and sends nothing. */
export function checkServer(deps: NotifyDeps, server: SmtpServer): Promise<SmtpFault | null> {
  return talk(deps, server, (transport) => transport.verify());
}

async function talk(
  deps: NotifyDeps,
  server: SmtpServer,
  say: (transport: Transporter) => Promise<unknown>,
): Promise<SmtpFault | null> {
  await deps.hold.gate();
  const { createTransport } = await import("nodemailer");
  const { tls, ...place } = server;
  const transport = createTransport({
    ...place,
    secure: tls === "implicit",
    requireTLS: tls === "starttls",
    ignoreTLS: tls === "off",
    dnsTimeout: 15 * SECOND,
    connectionTimeout: 15 * SECOND,
    greetingTimeout: 15 * SECOND,
    socketTimeout: 60 * SECOND,
  });
  return say(transport).then(
    () => null,
    (error: NodemailerError) => faultOf(error, server),
  );
}

/** A server's reply may quote the recipient, a link of the message or the password. */
function faultOf({ message, command, responseCode = 0 }: NodemailerError, { host, port, auth }: SmtpServer): SmtpFault {
  const said = cut(auth?.pass ? message.replaceAll(auth.pass, "…") : message, 500);
  return {
    note: `${host}:${port}: ${said.replace(/\S*(?:[@#]|token=|[\w-]{24})\S*/g, "…")}`,
    // 530 asks the client to sign in.
    final: responseCode >= 550 && (command === "RCPT TO" || command === "DATA"),
    wasRead: responseCode > 0 && command === "DATA",
  };
}
