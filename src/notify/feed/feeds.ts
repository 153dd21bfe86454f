import { hash, randomBytes } from "node:crypto";
import type { Selectable } from "kysely";
import { z } from "zod";
import { athletesSeenBy, ownerOfProfile, type Viewer } from "../../accounts/access.ts";
import { lockAthlete } from "../../athletes/athletes.ts";
import { opens } from "../../platform/cipher.ts";
import { iso } from "../../platform/clock.ts";
import type { Queries } from "../../platform/db/database.ts";
import type { Tables } from "../../platform/db/schema/tables.ts";
import { notFound } from "../../platform/refusal.ts";
import type { NotifyDeps } from "../deps.ts";

export type StoredFeed = Selectable<Tables["calendarFeeds"]>;

const Language = z.enum(["en", "es"]);
const notes = z.boolean().describe("Whether it holds the notes of plans, races and days, which may tell of health.");

export const FeedRequest = z.strictObject({
  language: Language.optional().describe("The athlete's by default."),
  notes: notes.default(false),
});

export const CalendarFeed = z
  .object({
    id: z.string(),
    own: z.boolean().describe("Whether you made it."),
    madeBy: z.string().nullable().describe("The person's name. Null for an API key."),
    url: z.string().nullable().describe("Its secret address, which only its maker is told."),
    language: Language,
    notes,
    createdAt: z.iso.datetime(),
  })
  .meta({ id: "CalendarFeed" });
type CalendarFeed = z.infer<typeof CalendarFeed>;

function makerOf({ kind, id }: Viewer): { madeWithKey: string } | { madeBy: string } {
  return kind === "key" ? { madeWithKey: id } : { madeBy: id };
}

function viewOf(deps: NotifyDeps, viewer: Viewer, feed: StoredFeed, madeBy: string | null): CalendarFeed {
  const { id, language, sealedToken } = feed;
  const own = (feed.madeBy ?? feed.madeWithKey) === viewer.id;
  const token = own && opens(deps.cipher, sealedToken) && deps.cipher.open(sealedToken);
  const url = token ? `${deps.settings.publicUrl}/feeds/${token}/calendar.ics` : null;
  return { id, own, madeBy, url, language, notes: feed.notes === 1, createdAt: iso(feed.createdAt) };
}

/** Each maker has one feed of an athlete, so this revokes their last. */
export function makeFeed(
  deps: NotifyDeps,
  viewer: Viewer,
  athleteId: string,
  request: z.infer<typeof FeedRequest>,
): Promise<CalendarFeed> {
  return deps.db.transact(async (tx) => {
    const athlete = await lockAthlete(tx, athleteId);
    const theirs = { athleteId, ...makerOf(viewer) };
    const token = randomBytes(24).toString("base64url");
    await tx
      .deleteFrom("calendarFeeds")
      .where((eb) => eb.and(theirs))
      .execute();
    const feed = await tx
      .insertInto("calendarFeeds")
      .values({
        ...theirs,
        id: deps.newId(),
        hash: hash("sha256", token),
        sealedToken: deps.cipher.seal(token),
        language: request.language ?? athlete.language,
        notes: request.notes ? 1 : 0,
        createdAt: deps.clock.now(),
      })
      .returningAll()
      .executeTakeFirstOrThrow();
    return viewOf(deps, viewer, feed, viewer.kind === "key" ? null : viewer.name);
  });
}

/** An athlete and a key see every feed of the calendar. A coach sees their own. */
export async function listFeeds(deps: NotifyDeps, viewer: Viewer, athleteId: string): Promise<CalendarFeed[]> {
  const seesAll = viewer.kind === "key" || (await ownerOfProfile(deps.db, athleteId)) === viewer.id;
  const rows = await deps.db
    .selectFrom("calendarFeeds")
    .leftJoin("people", "people.id", "madeBy")
    .selectAll("calendarFeeds")
    .select("people.name")
    .where("athleteId", "=", athleteId)
    .orderBy("calendarFeeds.id")
    .execute();
  return rows.map((row) => viewOf(deps, viewer, row, row.name)).filter(({ own }) => own || seesAll);
}

export async function revokeFeed(deps: NotifyDeps, viewer: Viewer, athleteId: string, id: string): Promise<void> {
  if (!(await listFeeds(deps, viewer, athleteId)).some((feed) => feed.id === id)) throw notFound("feed");
  await deps.db.deleteFrom("calendarFeeds").where("id", "=", id).execute();
}

/** It is found only while its maker may see the athlete. */
export async function findFeed(db: Queries, token: string): Promise<StoredFeed> {
  const feed = await db
    .selectFrom("calendarFeeds")
    .selectAll()
    .where("hash", "=", hash("sha256", token))
    .executeTakeFirstOrThrow(() => notFound("feed"));
  const { madeBy, madeWithKey } = feed;
  const maker: Viewer = {
    kind: madeWithKey ? "key" : "person",
    id: madeWithKey ?? madeBy ?? "",
    name: "",
    readOnly: true,
  };
  await athletesSeenBy(db, maker)
    .where("athletes.id", "=", feed.athleteId)
    .executeTakeFirstOrThrow(() => notFound("feed"));
  return feed;
}
