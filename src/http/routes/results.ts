import { z } from "zod";
import { athletesSeenBy, theAthlete } from "../../accounts/access.ts";
import { athleteOfActivity } from "../../calendar/activities.ts";
import { CurvePoint, curveBetween } from "../../calendar/results/curves.ts";
import { bestEffortsOf, EffortView } from "../../calendar/results/efforts.ts";
import { bestEffortsIn, NewBest, newBestsAmong, OwnEffort } from "../../calendar/results/new-bests.ts";
import { Notes, notesOn } from "../../calendar/results/notes.ts";
import { VolumeView, volumeOf } from "../../calendar/results/volume.ts";
import { PERIODS } from "../../training/dates.ts";
import { CURVE_KINDS } from "../../vocabulary/bests.ts";
import { SPORTS } from "../../vocabulary/sport.ts";
import { listOf, route } from "../route.ts";
import { DatesQuery } from "./inputs.ts";

export const resultRoutes = [
  route({
    method: "GET",
    path: "/v1/athletes/{id}/volume",
    summary: "Read what an athlete did and had planned, and their time in zones, for each period and sport",
    access: { who: "team", of: theAthlete },
    query: DatesQuery.extend({ by: z.enum(PERIODS).default("week") }),
    reply: listOf(VolumeView).extend(Notes.shape),
    async handle({ deps, params, query }) {
      const items = await volumeOf(deps, params.id, query);
      return { items, nextCursor: null, ...(await notesOn(deps.db, params.id, query)) };
    },
  }),
  route({
    method: "GET",
    path: "/v1/athletes/{id}/curves",
    summary: "Read an athlete's highest power, speed or heart rate for each duration, of all time or between two dates",
    access: { who: "team", of: theAthlete },
    query: DatesQuery.extend({ sport: z.enum(SPORTS), kind: z.enum(CURVE_KINDS) }),
    reply: listOf(CurvePoint).extend(Notes.shape),
    async handle({ deps, params, query }) {
      const items = await curveBetween(deps.db, params.id, query);
      return { items, nextCursor: null, ...(await notesOn(deps.db, params.id, query)) };
    },
  }),
  route({
    method: "GET",
    path: "/v1/athletes/{id}/best-efforts",
    summary: "List an athlete's best efforts, of all time or between two dates",
    access: { who: "team", of: theAthlete },
    query: DatesQuery,
    reply: listOf(EffortView),
    async handle({ deps, params, query }) {
      return { items: await bestEffortsOf(deps.db, params.id, query), nextCursor: null };
    },
  }),
  route({
    method: "GET",
    path: "/v1/activities/{id}/best-efforts",
    summary: "List the best efforts within an activity",
    access: { who: "team", of: athleteOfActivity },
    reply: listOf(OwnEffort),
    handle: async ({ deps, params }) => ({ items: await bestEffortsIn(deps.db, params.id), nextCursor: null }),
  }),
  route({
    method: "GET",
    path: "/v1/new-bests",
    summary: "List the new bests that were set in some activities",
    access: "signedIn",
    query: z.object({
      activityIds: z
        .string()
        .regex(/^[\w-]{1,64}(,[\w-]{1,64}){0,99}$/, "Must be 1 to 100 ids, with commas between them"),
    }),
    reply: listOf(NewBest),
    async handle({ deps: { db }, viewer, query }) {
      return {
        items: await newBestsAmong(db, athletesSeenBy(db, viewer), query.activityIds.split(",")),
        nextCursor: null,
      };
    },
  }),
];
