import { hkdfSync } from "node:crypto";
import { betterAuth } from "better-auth";
import { APIError, createAuthEndpoint } from "better-auth/api";
import { setSessionCookie } from "better-auth/cookies";
import { z } from "zod";
import { DAY, SECOND } from "../platform/clock.ts";
import type { Viewer } from "./access.ts";
import { withAuthContext } from "./auth-context.ts";
import type { AccountDeps } from "./deps.ts";

/** `cookies` are the values of the `Set-Cookie` headers to answer with. */
export interface SignedIn {
  personId: string;
  cookies: string[];
}

/** better-auth, called as a library. Its own routes are never served, so ours are the only way in. */
export interface Auth {
  signIn(email: string, password: string): Promise<SignedIn | undefined>;
  signInAs(personId: string): Promise<SignedIn>;
  /** A session in use is renewed once a day, which sets its cookie again. */
  read(cookie: string): Promise<{ viewer: Viewer | undefined; cookies: string[] }>;
  signOut(cookie: string): Promise<string[]>;
}

const signInAs = createAuthEndpoint.serverOnly(
  { method: "POST", body: z.object({ personId: z.string() }) },
  async (call) => {
    const user = await call.context.internalAdapter.findUserById(call.body.personId);
    if (!user) throw new Error(`There is no person with the id ${call.body.personId}.`);
    await setSessionCookie(call, { user, session: await call.context.internalAdapter.createSession(user.id) });
  },
);

export function openAuth({ db, settings, log, newId }: AccountDeps): Auth {
  const secure = settings.publicUrl.startsWith("https:");
  const { api } = betterAuth({
    baseURL: settings.publicUrl,
    secret: Buffer.from(hkdfSync("sha256", settings.secret, "", "lapwing sessions", 32)).toString("hex"),
    telemetry: { enabled: false },
    // "sqlite" means text for dates and integers for flags, which is what the one schema has on both engines.
    database: { db, type: "sqlite", transaction: false },
    user: { modelName: "people" },
    account: { modelName: "credentials" },
    session: { modelName: "sessions", expiresIn: (30 * DAY) / SECOND, updateAge: DAY / SECOND },
    emailAndPassword: { enabled: true, disableSignUp: true },
    plugins: [{ id: "sign-in-as", endpoints: { signInAs } }],
    logger: { level: "error", log: (_level, message) => log.error(message) },
    advanced: {
      // The schema leaves out the tables and columns of features that are off.
      database: { generateId: newId, validateSchema: false },
      // This only stops its `__Secure-` prefix. `__Host-` also keeps a sibling subdomain from planting a cookie.
      useSecureCookies: false,
      defaultCookieAttributes: { secure },
      cookies: { session_token: { name: `${secure ? "__Host-" : ""}lapwing_session` } },
    },
  });

  return {
    async signIn(email, password) {
      try {
        const { headers, response } = await withAuthContext(() =>
          api.signInEmail({ body: { email, password }, returnHeaders: true }),
        );
        return { personId: response.user.id, cookies: headers.getSetCookie() };
      } catch (error) {
        if (error instanceof APIError && error.statusCode < 500) return undefined;
        throw error;
      }
    },
    async signInAs(personId) {
      const { headers } = await withAuthContext(() => api.signInAs({ body: { personId }, returnHeaders: true }));
      return { personId, cookies: headers.getSetCookie() };
    },
    async read(cookie) {
      const { headers, response } = await withAuthContext(() =>
        api.getSession({ headers: new Headers({ cookie }), returnHeaders: true }),
      );
      const cookies = headers.getSetCookie();
      if (!response) return { viewer: undefined, cookies };
      const { user, session } = response;
      return {
        viewer: { kind: "person", id: user.id, name: user.name, readOnly: false, sessionId: session.id },
        cookies,
      };
    },
    async signOut(cookie) {
      return (
        await withAuthContext(() => api.signOut({ headers: new Headers({ cookie }), returnHeaders: true }))
      ).headers.getSetCookie();
    },
  };
}
