import type { Queries } from "../platform/db/database.ts";
import { isIn, prepared } from "../platform/db/prepared.ts";
import { sightlines, type Viewer } from "./access.ts";
import { sessionTime } from "./sessions.ts";

/** What open streams may be sent right now. */
export interface Audience {
  /** False once the key or the token is revoked, or the session has ended. */
  admits(viewer: Viewer): boolean;
  /** Rises when the viewer's pages should read everything again. For a key it never does. */
  refreshesOf(viewer: Viewer): number;
  /** Which of the athletes asked about this viewer may see. */
  seenBy(viewer: Viewer): ReadonlySet<string>;
}

const NOBODY: ReadonlySet<string> = new Set();

const validCredentials = prepared((db, { ids, now }: { ids: string[]; now: string }) =>
  db
    .selectFrom("apiKeys")
    .select((eb) => ["id", eb.lit<number | null>(0).as("count")])
    .where(isIn(db, "id", ids))
    .unionAll(
      db
        .selectFrom("athleteTokens")
        .select((eb) => ["id", eb.lit<number | null>(0).as("count")])
        .where(isIn(db, "id", ids)),
    )
    .unionAll(
      db
        .selectFrom("sessions")
        .leftJoin("refreshes", "personId", "userId")
        .select(["id", "count"])
        .where(isIn(db, "id", ids))
        .where("expiresAt", ">", now),
    ),
);

const presentAthletes = prepared((db, { ids }: { ids: string[] }) =>
  db
    .selectFrom("athletes")
    .select("id")
    .where(isIn(db, "id", ids))
    .where("erasingSince", "is", null),
);

const sightlinesTo = prepared((db, { ids }: { ids: string[] }) =>
  db
    .selectFrom(sightlines(db))
    .selectAll()
    .where(isIn(db, "athleteId", ids)),
);

/** Answers for many viewers in a few queries, so that access is never cached and a stream costs no query of its own. */
export async function audienceOf(db: Queries, viewers: Viewer[], athleteIds: string[]): Promise<Audience> {
  const credentialOf = (viewer: Viewer): string => viewer.sessionId ?? viewer.id;
  const ids = [...new Set(athleteIds)];
  const [credentials, athletes, lines] = await Promise.all([
    validCredentials(db, { ids: [...new Set(viewers.map(credentialOf))], now: sessionTime() }),
    ids.length > 0 ? presentAthletes(db, { ids }) : [],
    ids.length > 0 && viewers.some((viewer) => viewer.kind === "person") ? sightlinesTo(db, { ids }) : [],
  ]);

  const valid = new Map(credentials.map(({ id, count }) => [id, count]));
  const present = new Set(athletes.map(({ id }) => id));
  const byPerson = new Map<string, Set<string>>();
  for (const { personId, athleteId } of lines) {
    if (present.has(athleteId)) byPerson.set(personId, (byPerson.get(personId) ?? new Set<string>()).add(athleteId));
  }

  return {
    admits: (viewer) => valid.has(credentialOf(viewer)),
    refreshesOf: (viewer) => valid.get(credentialOf(viewer)) ?? 0,
    seenBy({ kind, id }) {
      if (kind === "token") return present.has(id) ? new Set([id]) : NOBODY;
      return kind === "key" ? present : (byPerson.get(id) ?? NOBODY);
    },
  };
}
