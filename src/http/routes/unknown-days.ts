import { z } from "zod";
import { theAthlete } from "../../accounts/access.ts";
import { LocalDate } from "../../athletes/local-time.ts";
import { calendarRefusal } from "../../calendar/refusals.ts";
import { confirmRest, withdrawRest } from "../../connections/confirmed-days.ts";
import { knownDaysOfOne } from "../../connections/known-days.ts";
import { UnknownDaysView } from "../../connections/unknown-days.ts";
import { asIssue } from "../../platform/refusal.ts";
import { listOf, route } from "../route.ts";

const Days = z
  .strictObject({ from: LocalDate, to: LocalDate.describe("Included.") })
  .refine(({ from, to }) => from <= to, asIssue(calendarRefusal("rangeBackwards")));

export const unknownDayRoutes = [
  route({
    method: "GET",
    path: "/v1/athletes/{id}/unknown-days",
    summary: "List the days whose workouts may be missing, and why",
    access: { who: "team", of: theAthlete },
    reply: listOf(UnknownDaysView).extend({ today: z.iso.date() }),
    async handle({ deps, params }) {
      const { unknown, today } = await knownDaysOfOne(deps, params.id);
      return { items: unknown, nextCursor: null, today };
    },
  }),
  route({
    method: "POST",
    path: "/v1/athletes/{id}/rest-days",
    summary: "Say that on these days the athlete did nothing but what the calendar shows",
    access: { who: "team", of: theAthlete },
    body: Days,
    handle: ({ deps, params, body }) => confirmRest(deps, params.id, body),
  }),
  route({
    method: "DELETE",
    path: "/v1/athletes/{id}/rest-days",
    summary: "Take that back",
    access: { who: "team", of: theAthlete },
    query: Days,
    handle: ({ deps, params, query }) => withdrawRest(deps, params.id, query),
  }),
];
