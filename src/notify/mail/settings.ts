import { z } from "zod";

export const MailKind = z.enum(["invitations", "resets", "comments", "digest"]);
export type MailKind = z.infer<typeof MailKind>;

const SMTP_FAULT =
  "must be like smtp://user:password@mail.example.com:587, or smtps:// for TLS from the start. It may end in " +
  "?tls=off. In the user and the password, write / as %2F, ? as %3F, # as %23 and % as %25";
const FROM_FAULT = "must be one sender, such as lapwing@example.com or Running Club <lapwing@example.com>";
const KINDS_FAULT = `must list some of ${MailKind.options.join(", ")}, with commas between`;

export interface SmtpServer {
  host: string;
  port: number;
  /** `implicit` is TLS from the first byte, and `starttls` refuses a server that cannot upgrade. */
  tls: "implicit" | "starttls" | "off";
  auth?: { user: string; pass: string } | undefined;
}

/** Mail holds links that open accounts, so it leaves the machine in the clear only if the operator says so. */
function serverAt(text: string): SmtpServer {
  const { protocol, hostname, port, username, password, search } = new URL(text);
  const host = hostname.replace(/^\[|\]$/g, "");
  const implicit = protocol === "smtps:" || port === "465";
  const clear = search !== "" || /^(localhost|127(\.\d+){3}|::1)$/i.test(host);
  return {
    host,
    port: Number(port) || (implicit ? 465 : 587),
    tls: implicit ? "implicit" : clear ? "off" : "starttls",
    auth: username ? { user: decodeURIComponent(username), pass: decodeURIComponent(password) } : undefined,
  };
}

export const MailSettings = z.object({
  smtpUrl: z
    .string()
    .regex(/^smtps?:\/\/([^/?#]*@)?[^/?#@]+\/?(\?tls=off)?$/, SMTP_FAULT)
    .transform((text, context) => {
      try {
        return serverAt(text);
      } catch {
        // The error would quote the password.
        context.addIssue(SMTP_FAULT);
        return z.NEVER;
      }
    })
    .optional(),
  mailFrom: z
    .string()
    .regex(/^([^<>\r\n]*<[^\s<>@,]+@[^\s<>@,]+>|[^\s<>@,]+@[^\s<>@,]+)$/, FROM_FAULT)
    .transform((text) => {
      const [address = "", name = ""] = text.replace(">", "").split("<").reverse();
      return { name: name.replaceAll('"', "").trim() || "Lapwing", address };
    })
    .optional(),
  mailKinds: z
    .string()
    .transform((text): string[] => text.toLowerCase().match(/[^\s,]+/g) ?? [])
    .pipe(z.array(z.enum(MailKind.options, KINDS_FAULT)))
    .default(MailKind.options),
});
export type MailSettings = z.infer<typeof MailSettings>;

/** The kinds of mail that this installation sends. */
export function kindsSent({ smtpUrl, mailKinds }: MailSettings): MailKind[] {
  return smtpUrl ? mailKinds : [];
}

/** Most services send only as the account that signed in, so that is the default. */
export function senderOf(settings: MailSettings & { publicUrl: string }): { name: string; address: string } {
  const user = settings.smtpUrl?.auth?.user ?? "";
  const { hostname } = new URL(settings.publicUrl);
  const address = user.includes("@") ? user : `lapwing@${/[a-z]$/.test(hostname) ? hostname : "localhost"}`;
  return settings.mailFrom ?? { name: "Lapwing", address };
}
