import { z } from "zod";
import { type AthleteIds, listAthletes } from "../../athletes/athletes.ts";
import type { ConnectionDeps } from "../../connections/deps.ts";
import { takeTurn } from "../../formats/breathe.ts";
import { numberInCursor, type Page, type PageRequest } from "../../platform/page.ts";
import type { Looker } from "../../recovery/sight.ts";
import { Reason, reasonsOf } from "./reasons.ts";
import { emptyShelf, type Shelf, summariesOf } from "./summaries.ts";

export const AttentionEntry = z
  .object({ athleteId: z.string(), name: z.string(), reasons: z.array(Reason).describe("Most pressing first.") })
  .meta({ id: "AttentionEntry" });
type AttentionEntry = z.infer<typeof AttentionEntry>;

const CODES: string[] = Reason.options.map(({ shape }) => shape.code.value);

export function attentionShelf(): Shelf<AttentionEntry> {
  return emptyShelf(async () => (overview) => {
    const { id, name } = overview.history.athlete;
    return { athleteId: id, name, reasons: reasonsOf(overview) };
  });
}

/** An entry for each athlete who has a reason. The order depends on them all, so each page looks at them all. */
export async function listAttention(
  deps: ConnectionDeps & { shelves: { attention: Shelf<AttentionEntry> } },
  viewer: Looker,
  among: AthleteIds,
  page: PageRequest,
): Promise<Page<AttentionEntry>> {
  const start = page.cursor === undefined ? 0 : Math.max(0, numberInCursor(page.cursor));
  const entries: AttentionEntry[] = [];
  let cursor: string | undefined;
  do {
    await takeTurn();
    const athletes = await listAthletes(among, { limit: 500, cursor });
    const everyone = await summariesOf(deps, deps.shelves.attention, viewer, athletes.items);
    for (const { summary } of everyone) if (summary.reasons.length > 0) entries.push(summary);
    cursor = athletes.nextCursor ?? undefined;
  } while (cursor);

  const rank = ({ reasons }: AttentionEntry): number => CODES.indexOf(reasons[0]?.code ?? "");
  entries.sort((a, b) => rank(a) - rank(b) || b.reasons.length - a.reasons.length);
  const end = start + page.limit;
  return { items: entries.slice(start, end), nextCursor: end < entries.length ? String(end) : null };
}
