import { z } from "zod";
import { athleteOfConnection } from "../../connections/connections.ts";
import { setSending } from "../../connections/sending.ts";
import { athleteOfPlan } from "../../plans/stored-plans.ts";
import { planFile } from "../../publish/file.ts";
import { Connection } from "../objects.ts";
import { route } from "../route.ts";

export const sendingRoutes = [
  route({
    method: "GET",
    path: "/v1/plans/{id}/file",
    summary: "Download a plan as a FIT workout, or a ride as a Zwift file",
    access: { who: "team", of: athleteOfPlan },
    query: z.object({ format: z.enum(["fit", "zwo"]).default("fit") }),
    sends: "application/octet-stream",
    async handle({ deps, params, query, response }) {
      const { name, bytes } = await planFile(deps.db, params.id, query.format);
      await response
        .type("application/octet-stream")
        .headers({ "content-disposition": `attachment; filename="${name}"`, "cache-control": "private, no-store" })
        .send(bytes);
    },
  }),
  route({
    method: "PUT",
    path: "/v1/connections/{id}/sending",
    summary: "Have the coming week's plans sent to the athlete's watch, or stop and remove them",
    access: { who: "self", of: athleteOfConnection, noTokens: true },
    body: z.strictObject({ on: z.boolean() }),
    reply: Connection,
    handle: ({ deps, params, body }) => setSending(deps, params.id, body.on),
  }),
];
