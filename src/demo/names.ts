import type { FastifyInstance, FastifyRequest } from "fastify";
import { getPerson } from "../accounts/people.ts";
import { authOf } from "../accounts/sessions.ts";
import type { HttpDeps } from "../http/deps.ts";
import { GROUPS } from "./cast.ts";
import { RACE_NAMES } from "./diary.ts";
import { SESSIONS } from "./sessions.ts";
import type { Language } from "./state.ts";

const GROUPS_IN_SPANISH: typeof GROUPS = {
  runner: "Corredores",
  cyclist: "Ciclistas",
  triathlete: "Triatletas",
  beginner: "Primeros 10K",
};

const NAMES: Record<Language, string>[] = [
  ...RACE_NAMES,
  ...SESSIONS.map(({ name }) => name),
  ...(Object.keys(GROUPS) as (keyof typeof GROUPS)[]).map((key) => ({ en: GROUPS[key], es: GROUPS_IN_SPANISH[key] })),
];
const BY_EITHER = new Map(NAMES.flatMap((name) => [name.en, name.es].map((text) => [text, name])));

/**
 * Names are people's own text, which Lapwing never translates. The club's are made up, though, and a visitor may
 * switch language at any time, so the demo swaps them on their way out.
 */
export function translateNames(server: FastifyInstance, deps: HttpDeps): void {
  async function languageOf({ headers }: FastifyRequest): Promise<Language> {
    const { viewer } = await (await authOf(deps)).read(headers.cookie ?? "");
    const chosen = viewer && (await getPerson(deps.db, viewer.id)).language;
    return chosen ?? (headers["accept-language"]?.startsWith("es") ? "es" : "en");
  }

  // Other replies pass at once: a webhook's handler does not wait for its reply to be sent.
  server.addHook("onSend", (request, _response, payload, done) => {
    if (typeof payload !== "string" || !request.headers.cookie || !payload.includes('"name":'))
      return done(null, payload);
    languageOf(request).then((language) => {
      done(
        null,
        payload.replace(/"name":"([^"\\]*)"/g, (_, name) => `"name":"${BY_EITHER.get(name)?.[language] ?? name}"`),
      );
    }, done);
  });
}
