import { athletesSeenBy, theAthlete } from "../../accounts/access.ts";
import { LocalDate } from "../../athletes/local-time.ts";
import { createMark, editMark, listMarks, marks } from "../../plans/marks/marks.ts";
import { MarkInput } from "../../plans/marks/view.ts";
import { createRace, listRaces, races } from "../../plans/races/races.ts";
import { RaceInput } from "../../plans/races/view.ts";
import { Mark, Race } from "../objects.ts";
import { listOf, PageQuery, route } from "../route.ts";

const Between = PageQuery.extend({ from: LocalDate.optional(), to: LocalDate.optional() });

export const raceRoutes = [
  route({
    method: "GET",
    path: "/v1/athletes/{id}/races",
    summary: "List an athlete's races, earliest first",
    access: { who: "team", of: theAthlete },
    query: Between,
    reply: listOf(Race),
    handle: ({ deps, params, query }) => listRaces(deps.db, [params.id], query),
  }),
  route({
    method: "POST",
    path: "/v1/athletes/{id}/races",
    summary: "Add a race",
    access: { who: "team", of: theAthlete },
    body: RaceInput,
    status: 201,
    reply: Race,
    handle: ({ deps, params, body }) => createRace(deps, params.id, body),
  }),
  route({
    method: "GET",
    path: "/v1/races",
    summary: "List the races of all the athletes you may see, earliest first",
    access: "signedIn",
    query: Between,
    reply: listOf(Race),
    handle: ({ deps, viewer, query }) => listRaces(deps.db, athletesSeenBy(deps.db, viewer), query),
  }),
  route({
    method: "GET",
    path: "/v1/races/{id}",
    summary: "Read a race",
    access: { who: "team", of: races.athleteOf },
    reply: Race,
    handle: ({ deps, params }) => races.get(deps.db, params.id),
  }),
  route({
    method: "PATCH",
    path: "/v1/races/{id}",
    summary: "Change a race",
    access: { who: "team", of: races.athleteOf },
    body: RaceInput.partial(),
    reply: Race,
    handle: ({ deps, params, body }) => races.edit(deps, params.id, (race) => ({ ...race, ...body })),
  }),
  route({
    method: "DELETE",
    path: "/v1/races/{id}",
    summary: "Delete a race",
    access: { who: "team", of: races.athleteOf },
    handle: ({ deps, params }) => races.delete(deps, params.id),
  }),
  route({
    method: "POST",
    path: "/v1/races/{id}/restore",
    summary: "Undo a race's deletion, within a day",
    access: { who: "team", of: races.athleteOfEvenDeleted },
    reply: Race,
    handle: ({ deps, params }) => races.restore(deps, params.id),
  }),
];

export const markRoutes = [
  route({
    method: "GET",
    path: "/v1/athletes/{id}/marks",
    summary: "List an athlete's rest days, notes and days away that touch a range, earliest first",
    access: { who: "team", of: theAthlete },
    query: Between,
    reply: listOf(Mark),
    handle: ({ deps, params, query }) => listMarks(deps.db, [params.id], query),
  }),
  route({
    method: "POST",
    path: "/v1/athletes/{id}/marks",
    summary: "Mark days as rest or away, or put a note on them",
    access: { who: "team", of: theAthlete },
    body: MarkInput,
    status: 201,
    reply: Mark,
    handle: ({ deps, params, body }) => createMark(deps, params.id, body),
  }),
  route({
    method: "GET",
    path: "/v1/marks",
    summary: "List the marks of all the athletes you may see, earliest first",
    access: "signedIn",
    query: Between,
    reply: listOf(Mark),
    handle: ({ deps, viewer, query }) => listMarks(deps.db, athletesSeenBy(deps.db, viewer), query),
  }),
  route({
    method: "GET",
    path: "/v1/marks/{id}",
    summary: "Read a mark",
    access: { who: "team", of: marks.athleteOf },
    reply: Mark,
    handle: ({ deps, params }) => marks.get(deps.db, params.id),
  }),
  route({
    method: "PATCH",
    path: "/v1/marks/{id}",
    summary: "Change a mark, or move it",
    access: { who: "team", of: marks.athleteOf },
    body: MarkInput.partial(),
    reply: Mark,
    handle: ({ deps, params, body }) => editMark(deps, params.id, body),
  }),
  route({
    method: "DELETE",
    path: "/v1/marks/{id}",
    summary: "Delete a mark",
    access: { who: "team", of: marks.athleteOf },
    handle: ({ deps, params }) => marks.delete(deps, params.id),
  }),
  route({
    method: "POST",
    path: "/v1/marks/{id}/restore",
    summary: "Undo a mark's deletion, within a day",
    access: { who: "team", of: marks.athleteOfEvenDeleted },
    reply: Mark,
    handle: ({ deps, params }) => marks.restore(deps, params.id),
  }),
];
