import type { Selectable } from "kysely";
import { z } from "zod";
import type { Viewer } from "../../accounts/access.ts";
import { lineOfText } from "../../athletes/athletes.ts";
import type { Queries, Tx } from "../../platform/db/database.ts";
import type { Tables } from "../../platform/db/schema/tables.ts";
import { type Page, type PageRequest, pageById } from "../../platform/page.ts";
import type { Platform } from "../../platform/platform.ts";
import { notFound } from "../../platform/refusal.ts";
import { fold, type Language } from "../../training/steps/text/phrases.ts";
import { writeWorkoutText } from "../../training/steps/text/write.ts";
import { prose } from "../../vocabulary/prose.ts";
import { Steps } from "../../vocabulary/steps.ts";
import { PRESCRIPTION_FIELDS, type Prescription, prescriptionOf } from "../prescription.ts";
import { planRefusal } from "../refusals.ts";
import { PlanSport } from "../view.ts";

const MOST_WORKOUTS = 2000;

export const LibraryInput = z.strictObject({
  name: lineOfText(200),
  sport: PlanSport,
  notes: prose(4000).nullish(),
  ...PRESCRIPTION_FIELDS,
});
type LibraryInput = z.infer<typeof LibraryInput>;

export const LibraryWorkout = z
  .object({
    id: z.string(),
    name: z.string(),
    sport: PlanSport,
    notes: z.string().nullable(),
    workout: z.string(),
    steps: Steps,
  })
  .meta({ id: "LibraryWorkout", description: "To plan it, send all but its `id` as a plan's fields." });
export type LibraryWorkout = z.infer<typeof LibraryWorkout>;

type Row = Selectable<Tables["libraryWorkouts"]>;

/** A coach has their own library, and all keys share one. */
function shelfOf(db: Queries, coachId: string | null) {
  return db.selectFrom("libraryWorkouts").where("coachId", coachId === null ? "is" : "=", coachId);
}

export function coachIdOf(viewer: Viewer): string | null {
  return viewer.kind === "person" ? viewer.id : null;
}

/** In which to write out steps that the viewer gave without a text. */
export async function languageOf(db: Queries, viewer: Viewer): Promise<Language> {
  const person = await db.selectFrom("people").select("language").where("id", "=", viewer.id).executeTakeFirst();
  return person?.language ?? "en";
}

function workoutOfRow({ id, name, sport, notes, workout, steps }: Row): LibraryWorkout {
  // Only a checked sport is written.
  return { id, name, sport: sport as LibraryWorkout["sport"], notes, workout, steps: JSON.parse(steps) };
}

/** Oldest first. Every word of `q` must be in the name, notes or text, in any case and with or without accents. */
export function listLibrary(
  db: Queries,
  viewer: Viewer,
  { q = "", sport, ...page }: { q?: string | undefined; sport?: string | undefined } & PageRequest,
): Promise<Page<LibraryWorkout>> {
  let query = shelfOf(db, coachIdOf(viewer)).selectAll();
  if (sport) query = query.where("sport", "=", sport);
  for (const word of searchable(q).split(" ")) query = query.where("search", "like", `%${word}%`);
  return pageById(query, page, workoutOfRow);
}

/** Without signs, so a search holds no wildcard. */
function searchable(text: string): string {
  return fold(text)
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]+/gu, " ");
}

/** Another coach's workout is not found. */
export async function getLibraryWorkout(db: Queries, viewer: Viewer, id: string): Promise<LibraryWorkout> {
  const found = shelfOf(db, coachIdOf(viewer)).selectAll().where("id", "=", id);
  return workoutOfRow(await found.executeTakeFirstOrThrow(() => notFound("workout")));
}

export async function libraryOfPerson(db: Queries, personId: string): Promise<LibraryWorkout[]> {
  return (await shelfOf(db, personId).selectAll().orderBy("id").execute()).map(workoutOfRow);
}

/** A workout that is there already is not added again. */
export function addToLibrary(
  deps: Platform,
  viewer: Viewer,
  input: LibraryInput,
): Promise<{ workout: LibraryWorkout; added: boolean }> {
  const prescription = prescriptionOf(input.sport, input);
  return deps.db.transact(async (tx) => {
    const columns = await columnsOf(tx, viewer, input, prescription);
    const shelf = shelfOf(tx, coachIdOf(viewer));
    const { name, sport, steps, notes } = columns;
    const alike = await shelf
      .selectAll()
      .where((eb) => eb.and({ name, sport, steps }))
      .execute();
    const same = alike.find((row) => row.notes === notes);
    if (same) return { workout: workoutOfRow(same), added: false };

    const { count } = await shelf.select((eb) => eb.fn.countAll().as("count")).executeTakeFirstOrThrow();
    if (Number(count) >= MOST_WORKOUTS) throw planRefusal("libraryFull", { most: MOST_WORKOUTS });
    const row = { id: deps.newId(), coachId: coachIdOf(viewer), ...columns };
    await tx.insertInto("libraryWorkouts").values(row).execute();
    return { workout: workoutOfRow(row), added: true };
  });
}

/** Plans that were made from it stay as they are. */
export function editLibraryWorkout(
  deps: Platform,
  viewer: Viewer,
  id: string,
  changes: Partial<LibraryInput>,
): Promise<LibraryWorkout> {
  return deps.db.transact(async (tx) => {
    const before = await getLibraryWorkout(tx, viewer, id);
    const after = { ...before, ...changes };
    const columns = await columnsOf(tx, viewer, after, prescriptionOf(after.sport, changes, before));
    await tx.updateTable("libraryWorkouts").set(columns).where("id", "=", id).execute();
    return getLibraryWorkout(tx, viewer, id);
  });
}

export function deleteLibraryWorkout(deps: Platform, viewer: Viewer, id: string): Promise<void> {
  return deps.db.transact(async (tx) => {
    await getLibraryWorkout(tx, viewer, id);
    await tx.deleteFrom("libraryWorkouts").where("id", "=", id).execute();
  });
}

async function columnsOf(
  tx: Tx,
  viewer: Viewer,
  { name, sport, notes = null }: Pick<LibraryInput, "name" | "sport" | "notes">,
  { steps, workout: typed }: Prescription,
): Promise<Omit<Row, "id" | "coachId">> {
  if (!steps) throw planRefusal("noSteps");
  const workout = typed ?? writeWorkoutText(steps, { sport, language: await languageOf(tx, viewer) });
  return {
    name,
    sport,
    notes,
    workout,
    steps: JSON.stringify(steps),
    search: searchable(`${name} ${notes ?? ""} ${workout}`),
  };
}
