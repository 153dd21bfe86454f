import { theAthlete } from "../../accounts/access.ts";
import {
  athleteOfInjury,
  athleteOfInjuryOrDeleted,
  deleteInjury,
  editInjury,
  InjuryReport,
  InjuryView,
  listInjuries,
  reportInjury,
  restoreInjury,
} from "../../athletes/injuries.ts";
import { listOf, PageQuery, route } from "../route.ts";

export const injuryRoutes = [
  route({
    method: "GET",
    path: "/v1/athletes/{id}/injuries",
    summary: "List an athlete's injuries and illnesses, latest first",
    access: { who: "team", of: theAthlete },
    query: PageQuery,
    reply: listOf(InjuryView),
    handle: ({ deps, params, query }) => listInjuries(deps.db, params.id, query),
  }),
  route({
    method: "POST",
    path: "/v1/athletes/{id}/injuries",
    summary: "Report an injury or an illness",
    access: { who: "team", of: theAthlete },
    body: InjuryReport,
    status: 201,
    reply: InjuryView,
    handle: ({ deps, params, body }) => reportInjury(deps, params.id, body),
  }),
  route({
    method: "PATCH",
    path: "/v1/injuries/{id}",
    summary: "Change an injury or an illness, or say that it has ended",
    access: { who: "team", of: athleteOfInjury },
    body: InjuryReport.partial(),
    reply: InjuryView,
    handle: ({ deps, params, body }) => editInjury(deps, params.id, body),
  }),
  route({
    method: "DELETE",
    path: "/v1/injuries/{id}",
    summary: "Delete an injury or an illness",
    access: { who: "team", of: athleteOfInjury },
    handle: ({ deps, params }) => deleteInjury(deps, params.id),
  }),
  route({
    method: "POST",
    path: "/v1/injuries/{id}/restore",
    summary: "Undo the deletion of an injury or an illness, within a day",
    access: { who: "team", of: athleteOfInjuryOrDeleted },
    reply: InjuryView,
    handle: ({ deps, params }) => restoreInjury(deps, params.id),
  }),
];
