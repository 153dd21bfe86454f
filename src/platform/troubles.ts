import { z } from "zod";
import { iso } from "./clock.ts";
import type { Queries } from "./db/database.ts";
import type { Platform } from "./platform.ts";

// What is wrong with the installation itself just now. It is in the database, so that every process knows of it.

export const Trouble = z
  .object({
    kind: z.enum(["fileStore", "chore", "clock", "mail"]),
    about: z.string().describe("A chore's name. Empty for the other kinds."),
    since: z.iso.datetime(),
    note: z.string().describe("The latest error, in the words of whatever failed."),
  })
  .meta({ id: "Trouble" });
export type Trouble = z.infer<typeof Trouble>;

type Which = Pick<Trouble, "kind"> & Partial<Pick<Trouble, "about">>;

export async function noteTrouble({ db, clock }: Platform, { kind, about = "" }: Which, note: string): Promise<void> {
  await db
    .insertInto("troubles")
    .values({ kind, about, since: clock.now(), note })
    .onConflict((row) => row.columns(["kind", "about"]).doUpdateSet({ note }))
    .execute();
}

export async function clearTrouble(db: Queries, { kind, about = "" }: Which): Promise<void> {
  await db
    .deleteFrom("troubles")
    .where((eb) => eb.and({ kind, about }))
    .execute();
}

/** Null if there is no trouble of this kind. */
export async function troubleSince(db: Queries, kind: Trouble["kind"]): Promise<number | null> {
  return (await db.selectFrom("troubles").select("since").where("kind", "=", kind).executeTakeFirst())?.since ?? null;
}

export async function listTroubles(db: Queries): Promise<Trouble[]> {
  const rows = await db.selectFrom("troubles").selectAll().orderBy("since").execute();
  return rows.map(({ since, ...row }) => ({ ...row, since: iso(since) }));
}
