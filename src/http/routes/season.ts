import { athletesSeenBy, theAthlete } from "../../accounts/access.ts";
import { SeasonRace, seasonOf } from "../../calendar/figures/season.ts";
import { Credits } from "../../calendar/figures/view.ts";
import { addMarkForAll, addRaceForAll } from "../../plans/for-all.ts";
import { editMark, listMarks, marks, newMark } from "../../plans/marks/marks.ts";
import { MarkInput } from "../../plans/marks/view.ts";
import { editRace, listRaces, newRace, races } from "../../plans/races/races.ts";
import { RaceChanges, RaceInput } from "../../plans/races/view.ts";
import { Mark, Race, Version } from "../objects.ts";
import { listOf, PageQuery, route } from "../route.ts";
import { athleteIds, DatesQuery } from "./inputs.ts";

const Between = PageQuery.extend(DatesQuery.shape);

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
    handle: ({ deps, params, body }) => races.create(deps, params.id, newRace(body)),
  }),
  route({
    method: "GET",
    path: "/v1/athletes/{id}/season",
    summary: "List an athlete's races, each with its countdown, the figures projected to its eve, and its result",
    access: { who: "team", of: theAthlete },
    query: Between,
    reply: listOf(SeasonRace.extend({ version: Version }).meta({ id: "SeasonRace" })).extend({ attribution: Credits }),
    handle: ({ deps, params, query }) => seasonOf(deps, params.id, query),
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
    method: "POST",
    path: "/v1/races",
    summary: "Add a race for several athletes, but for those who have one of that name on that day",
    access: "signedIn",
    body: RaceInput.extend({ athleteIds }),
    status: 201,
    reply: listOf(Race),
    handle: ({ deps, viewer, body }) => addRaceForAll(deps, athletesSeenBy(deps.db, viewer), body),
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
    summary: "Change a race, or choose its result",
    access: { who: "team", of: races.athleteOf },
    body: RaceChanges,
    reply: Race,
    handle: ({ deps, params, body }) => editRace(deps, params.id, body),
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
    handle: ({ deps, params, body }) => marks.create(deps, params.id, newMark(body)),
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
    method: "POST",
    path: "/v1/marks",
    summary: "Mark days for several athletes, but for those who have the same mark",
    access: "signedIn",
    body: MarkInput.extend({ athleteIds }),
    status: 201,
    reply: listOf(Mark),
    handle: ({ deps, viewer, body }) => addMarkForAll(deps, athletesSeenBy(deps.db, viewer), body),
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
