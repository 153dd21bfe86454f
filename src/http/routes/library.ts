import { z } from "zod";
import { importToLibrary, LibraryImport } from "../../plans/library/import.ts";
import {
  addToLibrary,
  deleteLibraryWorkout,
  editLibraryWorkout,
  getLibraryWorkout,
  LibraryInput,
  LibraryWorkout,
  listLibrary,
} from "../../plans/library/library.ts";
import { starterWorkouts } from "../../plans/library/starters.ts";
import { PlanSport } from "../../plans/view.ts";
import { LANGUAGES } from "../../training/steps/text/phrases.ts";
import { listOf, PageQuery, route } from "../route.ts";

export const libraryRoutes = [
  route({
    method: "GET",
    path: "/v1/library",
    summary: "List or search the workouts in your library",
    access: "coach",
    query: PageQuery.extend({
      q: z.string().max(200).optional().describe("Words that must all be in the name, the notes or the text."),
      sport: PlanSport.optional(),
    }),
    reply: listOf(LibraryWorkout),
    handle: ({ deps, viewer, query }) => listLibrary(deps.db, viewer, query),
  }),
  route({
    method: "POST",
    path: "/v1/library",
    summary: "Add a workout to your library, unless an equal one is there",
    access: "coach",
    body: LibraryInput,
    status: 201,
    repeat: "restart",
    reply: LibraryWorkout,
    handle: async ({ deps, viewer, body }) => (await addToLibrary(deps, viewer, body)).workout,
  }),
  route({
    method: "POST",
    path: "/v1/library-imports",
    summary: "Add FIT workouts and .zwo files to your library, as one or more parts named `file`",
    access: "coach",
    costly: "upload",
    accepts: "multipart/form-data",
    repeat: "restart",
    reply: listOf(LibraryImport),
    handle: async ({ deps, viewer, upload }) => ({
      items: await importToLibrary(deps, viewer, upload.files),
      nextCursor: null,
    }),
  }),
  route({
    method: "GET",
    path: "/v1/starter-workouts",
    summary: "List the workouts that come with Lapwing",
    access: "signedIn",
    query: z.object({ language: z.enum(LANGUAGES).default("en") }),
    reply: listOf(LibraryWorkout),
    handle: async ({ query }) => ({ items: starterWorkouts(query.language), nextCursor: null }),
  }),
  route({
    method: "GET",
    path: "/v1/library/{id}",
    summary: "Read a workout in your library",
    access: "coach",
    reply: LibraryWorkout,
    handle: ({ deps, viewer, params }) => getLibraryWorkout(deps.db, viewer, params.id),
  }),
  route({
    method: "PATCH",
    path: "/v1/library/{id}",
    summary: "Change a workout in your library, but no plan that was made from it",
    access: "coach",
    body: LibraryInput.partial(),
    reply: LibraryWorkout,
    handle: ({ deps, viewer, params, body }) => editLibraryWorkout(deps, viewer, params.id, body),
  }),
  route({
    method: "DELETE",
    path: "/v1/library/{id}",
    summary: "Delete a workout from your library",
    access: "coach",
    handle: ({ deps, viewer, params }) => deleteLibraryWorkout(deps, viewer, params.id),
  }),
];
