import { setImmediate as nextTurn } from "node:timers/promises";
import { z } from "zod";
import type { AthleteIds } from "../athletes/athletes.ts";
import { type Page, type PageRequest, pageOf } from "../platform/page.ts";
import type { ConnectionDeps } from "./deps.ts";
import { connectionsById } from "./health.ts";
import { type ConnectionView, Health } from "./view.ts";

const AT_ONCE = 500;

export const ConnectionFilter = z.object({
  health: Health.shape.code.optional().describe("Only those with this `health.code`."),
  fault: Health.shape.fault.unwrap().optional().describe("Only those with this `health.fault`."),
  canSync: z.stringbool().optional().describe("`false` gives all whose workouts may be missing."),
  provider: z.string().max(40).optional(),
});
type ConnectionFilter = z.infer<typeof ConnectionFilter>;

/** Oldest first. Health is worked out and not stored, so a filter on it reads connections until the page is full. */
export async function listConnections(
  deps: ConnectionDeps,
  among: AthleteIds,
  { provider, cursor, limit, ...wanted }: ConnectionFilter & PageRequest,
): Promise<Page<ConnectionView>> {
  const most = Object.keys(wanted).length > 0 ? AT_ONCE : Math.min(limit + 1, AT_ONCE);
  let query = deps.db.selectFrom("connections").select("id").where("athleteId", "in", among).orderBy("id").limit(most);
  if (provider !== undefined) query = query.where("provider", "=", provider);

  const found: ConnectionView[] = [];
  let after: string | undefined = cursor ?? "";
  while (after !== undefined && found.length <= limit) {
    const ids: string[] = (await query.where("id", ">", after).execute()).map(({ id }) => id);
    if (ids.length === 0) break;
    const views = new Map((await connectionsById(deps, ids)).map((view) => [view.id, view]));
    found.push(...ids.flatMap((id) => views.get(id) ?? []).filter(({ health }) => isWanted(health, wanted)));
    after = ids[most - 1];
    // SQLite answers without yielding, so a long search would otherwise hold up everything else.
    await nextTurn();
  }
  return pageOf(found, { limit }, { cursor: ({ id }) => id, item: (view) => view });
}

function isWanted(its: Health, { health = its.code, fault, canSync = its.canSync }: ConnectionFilter): boolean {
  return health === its.code && canSync === its.canSync && (fault === undefined || fault === its.fault);
}
