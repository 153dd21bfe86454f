import { z } from "zod";
import { athletesSeenBy, theAthlete } from "../../accounts/access.ts";
import { figuresOf } from "../../calendar/figures/figures.ts";
import { Credits, DayView } from "../../calendar/figures/view.ts";
import { AttentionEntry, listAttention } from "../../coaching/attention/attention.ts";
import { listRoster, RosterEntry } from "../../coaching/attention/roster.ts";
import { listOf, PageQuery, route } from "../route.ts";
import { commentRoutes } from "./comments.ts";
import { injuryRoutes } from "./injuries.ts";
import { DaysQuery } from "./inputs.ts";
import { resultRoutes } from "./results.ts";
import { thresholdRoutes } from "./thresholds.ts";
import { unknownDayRoutes } from "./unknown-days.ts";

export const trainingRoutes = [
  route({
    method: "GET",
    path: "/v1/athletes/{id}/training",
    summary: "Read an athlete's figures, an item a day, projected over the plans after today",
    access: { who: "team", of: theAthlete },
    query: DaysQuery.extend({
      projectToday: z.stringbool().optional().describe("Count in today's item what is still planned for today."),
    }),
    reply: listOf(DayView).extend({ today: z.iso.date(), attribution: Credits }),
    handle: async ({ deps, params, query }) => ({ ...(await figuresOf(deps, params.id, query)), nextCursor: null }),
  }),
  route({
    method: "GET",
    path: "/v1/roster",
    summary: "List the athletes you may see, with today's figures, their week and their sync health",
    access: "signedIn",
    query: PageQuery,
    reply: listOf(RosterEntry),
    handle: ({ deps, viewer, query }) => listRoster(deps, viewer, athletesSeenBy(deps.db, viewer), query),
  }),
  route({
    method: "GET",
    path: "/v1/attention",
    summary: "List who needs attention and why, most pressing first",
    access: "signedIn",
    query: PageQuery,
    reply: listOf(AttentionEntry),
    handle: ({ deps, viewer, query }) => listAttention(deps, viewer, athletesSeenBy(deps.db, viewer), query),
  }),
  ...resultRoutes,
  ...unknownDayRoutes,
  ...thresholdRoutes,
  ...injuryRoutes,
  ...commentRoutes,
];
