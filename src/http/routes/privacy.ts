import { theAthlete } from "../../accounts/access.ts";
import { iso } from "../../platform/clock.ts";
import { beginErasure } from "../../privacy/erase.ts";
import { route } from "../route.ts";

export const privacyRoutes = [
  route({
    method: "GET",
    path: "/v1/athletes/{id}/export",
    summary: "Download everything held about an athlete: original files, JSON and a CSV",
    // It holds their account too: its email, and a coach's library.
    access: { who: "self", of: theAthlete, noTokens: true },
    costly: "export",
    sends: "application/zip",
    async handle({ deps, viewer, params, response }) {
      const { exportAthlete } = await import("../../privacy/export.ts");
      const zip = await exportAthlete(deps, viewer, params.id);
      await response
        .type("application/zip")
        .header("content-disposition", `attachment; filename="lapwing-${iso(deps.clock.now()).slice(0, 10)}.zip"`)
        .header("cache-control", "private, no-store")
        .send(zip);
    },
  }),
  route({
    method: "DELETE",
    path: "/v1/athletes/{id}",
    summary: "Erase an athlete and everything held about them, for good",
    access: { who: "self", of: theAthlete, noTokens: true },
    status: 202,
    handle: ({ deps, params }) => beginErasure(deps, params.id),
  }),
];
