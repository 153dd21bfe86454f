import { theAthlete } from "../../accounts/access.ts";
import { athleteOfActivity, getActivity } from "../../calendar/activities.ts";
import { Journey, listJourneys } from "../../sync/journeys/journeys.ts";
import { listOf, PageQuery, route } from "../route.ts";

export const journeyRoutes = [
  route({
    method: "GET",
    path: "/v1/athletes/{id}/journeys",
    summary: "See what became of each notice for an athlete, newest first",
    access: { who: "team", of: theAthlete },
    query: PageQuery,
    reply: listOf(Journey),
    handle: ({ deps, params, query }) => listJourneys(deps.db, params.id, query),
  }),
  route({
    method: "GET",
    path: "/v1/activities/{id}/journeys",
    summary: "See how an activity's recordings arrived",
    access: { who: "team", of: athleteOfActivity },
    query: PageQuery,
    reply: listOf(Journey),
    async handle({ deps, params, query }) {
      const { athleteId, recordings } = await getActivity(deps.db, params.id);
      const items = recordings.map(({ source, sourceId }) => ({ source, itemId: sourceId }));
      return listJourneys(deps.db, athleteId, { ...query, items });
    },
  }),
];
