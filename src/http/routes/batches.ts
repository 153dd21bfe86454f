import { z } from "zod";
import { theAthlete } from "../../accounts/access.ts";
import { adoptAthlete } from "../../accounts/adopt-athlete.ts";
import { lineOfText, Profile } from "../../athletes/athletes.ts";
import { adoptOnce } from "../../connections/adopt.ts";
import { deletePlanKnownAs, upsertPlan } from "../../plans/upsert.ts";
import { PlanInput } from "../../plans/view.ts";
import { eachRow, RowResult, rowsOf } from "../batch.ts";
import { httpRefusal } from "../refusals.ts";
import { route } from "../route.ts";
import { Adoption, tokensOf } from "./connections.ts";

const MOST_ROWS = 500;

export const batchRoutes = [
  route({
    method: "POST",
    path: "/v1/athletes/batch",
    repeat: "restart",
    summary: "Create or update many athletes by your own ids, with a result for each",
    access: "key",
    body: z.strictObject({ athletes: rowsOf(Profile.extend({ externalId: lineOfText(200) }).strict(), MOST_ROWS) }),
    reply: z.object({ athletes: z.array(RowResult.extend({ athleteId: z.string().nullable() })) }),
    handle: async ({ deps, body }) => ({
      athletes: await eachRow(body.athletes, { athleteId: null }, (profile) => adoptAthlete(deps, profile)),
    }),
  }),
  route({
    method: "POST",
    path: "/v1/connections/batch",
    repeat: "restart",
    summary: "Adopt many athletes' tokens, with a result for each",
    access: "key",
    mostBytes: 4 * 2 ** 20,
    body: z.strictObject({ connections: rowsOf(Adoption.extend({ athleteId: lineOfText(64) }), MOST_ROWS) }),
    reply: z.object({ connections: z.array(RowResult.extend({ connectionId: z.string().nullable() })) }),
    handle: async ({ deps, body }) => ({
      connections: await eachRow(body.connections, { connectionId: null }, ({ athleteId, provider, ...row }) =>
        adoptOnce(deps, athleteId, { provider, providerUserId: String(row.providerUserId), tokens: tokensOf(row) }),
      ),
    }),
  }),
  route({
    method: "POST",
    path: "/v1/athletes/{id}/plans/batch",
    repeat: "restart",
    summary: "Store and delete many of an athlete's plans by your own ids, with a result for each",
    access: { who: "team", of: theAthlete },
    costly: "upload",
    body: z.strictObject({
      plans: rowsOf(PlanInput.extend({ externalId: lineOfText(200) }), MOST_ROWS).optional(),
      deleted: z.array(lineOfText(200)).max(MOST_ROWS).optional(),
    }),
    reply: z.object({
      plans: z.array(RowResult.extend({ planId: z.string().nullable() })),
      deleted: z.array(RowResult),
    }),
    async handle({ deps, params, body: { plans = [], deleted = [] } }) {
      const named = new Set(deleted);
      return {
        // First, so that they make room on their days.
        deleted: await eachRow(deleted, {}, (externalId) => deletePlanKnownAs(deps, params.id, externalId)),
        plans: await eachRow(plans, { planId: null }, (plan) => {
          if (named.has(plan.externalId)) throw httpRefusal("listedTwice");
          named.add(plan.externalId);
          return upsertPlan(deps, params.id, plan);
        }),
      };
    },
  }),
];
