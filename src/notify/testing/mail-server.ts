import type { AddressInfo } from "node:net";
import { buffer } from "node:stream/consumers";
import PostalMime, { type Email } from "postal-mime";
import { SMTPServer } from "smtp-server";
import { onTestFinished } from "vitest";
import { signedIn } from "../../testing/people.ts";

export const SMTP_PASSWORD = "made-up/pass word";

type Received = Email & { recipients: string[]; links: string[] };

interface MailServer {
  port: number;
  env: { LAPWING_SMTP_URL: string };
  /** What has been accepted since this was last called. */
  take(): Received[];
  /** What it has read and then refused. */
  refused: Received[];
  /** While set, each message is refused at this step. The reply quotes what it was sent, as real servers' do. */
  refusing: { at: "recipient" | "text"; code: number } | null;
}

/** Someone signed in, whose address counts as confirmed. */
export const withConfirmedAddress: typeof signedIn = async (app, ...rest) => {
  const person = await signedIn(app, ...rest);
  await app.deps.db.insertInto("mailAddresses").values({ personId: person.id, confirmed: 1 }).execute();
  return person;
};

/** A real SMTP server on loopback, which asks for a password and has no TLS. */
export async function startMailServer(): Promise<MailServer> {
  const accepted: Received[] = [];
  const refusal = (at: string, quoted: string): Error | null =>
    state.refusing?.at === at ? Object.assign(new Error(`Not ${quoted}`), { responseCode: state.refusing.code }) : null;
  const server = new SMTPServer({
    disabledCommands: ["STARTTLS"],
    allowInsecureAuth: true,
    disableReverseLookup: true,
    closeTimeout: 1,
    onAuth: ({ username, password }, _session, done) =>
      password === SMTP_PASSWORD ? done(null, { user: username }) : done(new Error(`Wrong password ${password}`)),
    onRcptTo: ({ address }, _session, done) => done(refusal("recipient", address)),
    async onData(stream, { envelope }, done) {
      const mail = await PostalMime.parse(await buffer(stream));
      const links = [...(mail.text?.match(/https?:\S+/g) ?? [])];
      const error = refusal("text", links.join(" "));
      (error ? state.refused : accepted).push({ ...mail, links, recipients: envelope.rcptTo.map((to) => to.address) });
      done(error);
    },
  });
  await new Promise<void>((listening) => server.listen(0, "127.0.0.1", listening));
  onTestFinished(() => new Promise<void>((closed) => server.close(closed)));
  const { port } = server.server.address() as AddressInfo;
  const state: MailServer = {
    port,
    env: { LAPWING_SMTP_URL: `smtp://club%40example.com:${encodeURIComponent(SMTP_PASSWORD)}@127.0.0.1:${port}` },
    take: () => accepted.splice(0),
    refused: [],
    refusing: null,
  };
  return state;
}
