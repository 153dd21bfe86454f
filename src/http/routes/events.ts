import { z } from "zod";
import { StreamEvent } from "../event-schemas.ts";
import { streamEvents } from "../event-stream.ts";
import { httpRefusal } from "../refusals.ts";
import { route } from "../route.ts";

export const eventRoutes = [
  route({
    method: "GET",
    path: "/v1/events",
    summary: "Follow events as they happen",
    access: "signedIn",
    tokenInQuery: true,
    query: z.object({
      token: z.string().optional().describe("A read-only athlete's token, for `EventSource`, which sends no headers."),
      lastEventId: z.string().optional().describe("Resume after this event. The `Last-Event-ID` header overrides it."),
    }),
    sends: "text/event-stream",
    streams: StreamEvent,
    async handle({ deps, viewer, query, request, response }) {
      const after = String(request.headers["last-event-id"] || query.lastEventId || "");
      if (!/^\d{0,15}$/.test(after)) throw httpRefusal("badEventId");
      // The second header stops nginx from holding events back.
      response.headers({ "content-type": "text/event-stream", "x-accel-buffering": "no" });
      for (const [name, value = ""] of Object.entries(response.getHeaders())) response.raw.setHeader(name, value);
      await streamEvents(deps, viewer, after ? Number(after) : undefined, response.hijack().raw);
    },
  }),
];
