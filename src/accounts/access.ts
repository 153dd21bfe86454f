import type { SelectQueryBuilder } from "kysely";
import type { Queries, Tx } from "../platform/db/database.ts";
import type { Tables } from "../platform/db/schema/tables.ts";
import type { Platform } from "../platform/platform.ts";
import { notFound } from "../platform/refusal.ts";
import { accountRefusal } from "./refusals.ts";

/** Who is asking. A key acts for the whole installation, and a token for one athlete. */
export interface Viewer {
  kind: "key" | "person" | "token";
  /** For a token it is the athlete's, so that limits, repeats and comments outlast a renewal. */
  id: string;
  name: string;
  readOnly: boolean;
  /** The sign-in that a person is using, or the token's own id. */
  sessionId?: string;
  /** Of a token. */
  expiresAt?: number;
}

/** Finds the athlete that a route's `{id}` belongs to. */
export type OwnerOf = (db: Queries, id: string) => Promise<string | undefined>;

export type Rule =
  | "public"
  /** Anyone signed in. What they get is narrowed by `athletesSeenBy`. */
  | "signedIn"
  /** Anyone signed in, but no key: the route is about the caller's own account. */
  | "person"
  | "coach"
  | "admin"
  | "key"
  /** `team` is the athlete and their coaches. `self` is the athlete alone, or their coach until they claim it. */
  | {
      who: "team" | "self" | "key";
      of: OwnerOf;
      orAdmin?: true;
      /** For what a stolen token must not do: reach an account, give access that outlasts it, or erase for good. */
      noTokens?: true;
    };

export const theAthlete: OwnerOf = async (_db, id) => id;

/** Published when anyone's access may have changed, so that open streams look again. */
export const ACCESS_TOPIC = "access";

export function accessChanged({ bus }: Platform, tx: Tx): void {
  tx.afterCommit(() => bus.publish(ACCESS_TOPIC));
}

/** Each person beside each athlete they may see: themselves, and those they coach. Being an admin adds no one. */
export function sightlines(db: Queries) {
  return db
    .selectFrom("profileOwners")
    .select(["personId", "athleteId"])
    .unionAll(db.selectFrom("coaching").select(["coachId as personId", "athleteId"]))
    .as("sightlines");
}

/** The ids of the athletes whose data this viewer may see, as a subquery. */
export function athletesSeenBy(db: Queries, viewer: Viewer): SelectQueryBuilder<Tables, "athletes", { id: string }> {
  const everyone = db.selectFrom("athletes").select("athletes.id").where("athletes.erasingSince", "is", null);
  if (viewer.kind === "key") return everyone;
  if (viewer.kind === "token") return everyone.where("athletes.id", "=", viewer.id);
  const theirs = db.selectFrom(sightlines(db)).select("athleteId").where("personId", "=", viewer.id);
  return everyone.where("athletes.id", "in", theirs);
}

export async function ownerOfProfile(db: Queries, athleteId: string): Promise<string | undefined> {
  const row = await db.selectFrom("profileOwners").selectAll().where("athleteId", "=", athleteId).executeTakeFirst();
  return row?.personId;
}

/** An athlete whom the viewer may not see is not found, so that no reply tells whether an id exists. */
export async function authorize(
  db: Queries,
  viewer: Viewer,
  rule: Rule,
  { id, writes }: { id: string | undefined; writes: boolean },
): Promise<void> {
  if (writes && viewer.readOnly) throw accountRefusal(viewer.kind === "token" ? "readOnlyToken" : "readOnlyKey");
  if (rule === "public" || rule === "signedIn") return;
  if (typeof rule === "string") return requireRole(db, viewer, rule);

  if (rule.orAdmin && (await holdsRole(db, viewer, "admin"))) return;
  const athleteId = await rule.of(db, id ?? "");
  const seen = athleteId && (await athletesSeenBy(db, viewer).where("athletes.id", "=", athleteId).executeTakeFirst());
  if (!seen) throw notFound("item");
  if (rule.who === "key") return requireRole(db, viewer, "key");
  if (rule.noTokens && viewer.kind === "token") throw accountRefusal("notForTokens");
  if (rule.who === "team" || viewer.kind !== "person") return;
  if (((await ownerOfProfile(db, athleteId)) ?? viewer.id) !== viewer.id) throw accountRefusal("needsAthlete");
}

async function requireRole(db: Queries, viewer: Viewer, role: "person" | "coach" | "admin" | "key"): Promise<void> {
  if (viewer.kind === "token") throw accountRefusal("notForTokens");
  if (role === "key") {
    if (viewer.kind !== "key") throw accountRefusal("forKeys");
  } else if (role === "person") {
    if (viewer.kind === "key") throw accountRefusal("needsPerson");
  } else if (!(await holdsRole(db, viewer, role))) {
    throw accountRefusal(role === "coach" ? "needsCoach" : "needsAdmin");
  }
}

async function holdsRole(db: Queries, viewer: Viewer, role: "coach" | "admin"): Promise<boolean> {
  if (viewer.kind === "key") return true;
  const held = await db.selectFrom("people").select(role).where("id", "=", viewer.id).executeTakeFirst();
  return Boolean(held?.[role]);
}
