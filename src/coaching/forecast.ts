import { byAthlete } from "../athletes/by-athlete.ts";
import { seasonsAhead } from "../calendar/figures/ahead.ts";
import { historiesOf } from "../calendar/figures/histories.ts";
import { recentWorkoutsOf } from "../calendar/figures/recent.ts";
import type { ConnectionDeps } from "../connections/deps.ts";
import { knownDaysOf } from "../connections/known-days.ts";
import { startBreathing } from "../formats/breathe.ts";
import { checkedProposal, summaryOf } from "../plans/bulk/apply.ts";
import { clashesOf } from "../plans/bulk/clashes.ts";
import { type Operation, type Proposal, stepsOf } from "../plans/bulk/proposal.ts";
import type { BulkChange, Spike } from "../plans/bulk/view.ts";
import { draftOf } from "../plans/draft.ts";
import { figuringFor } from "../plans/figuring.ts";
import { plansBetween } from "../plans/stored-plans.ts";
import { chunks } from "../platform/batch.ts";
import { addDays } from "../training/dates.ts";
import type { TrainingDay } from "../training/days.ts";
import { expectedOf } from "../training/expected.ts";
import { projectDays } from "../training/projection.ts";

/** A lighter block lowers the four-week average, so what follows it can become a spike. */
const DAYS_AFTER = 28;

/** What `applyChange` would do, with the clashes and spikes that would follow. It writes nothing. */
export async function previewChange(deps: ConnectionDeps, operation: Operation): Promise<BulkChange> {
  const proposal = await deps.db.transact((tx) => checkedProposal(deps, tx, operation));
  const clashes = await clashesOf(deps.db, proposal.steps);
  const spikes = new Map<string, Spike[] | null>();
  for (const athletes of chunks(proposal.athletes)) {
    for (const [athleteId, found] of await spikesOf(deps, { ...proposal, athletes })) spikes.set(athleteId, found);
  }
  const summary = summaryOf(null, proposal);
  for (const one of summary.athletes) {
    const found = spikes.get(one.athleteId);
    one.forecast = { clashes: clashes(one.athleteId), spikes: found === undefined ? [] : found };
  }
  return summary;
}

async function spikesOf(deps: ConnectionDeps, { athletes, steps }: Proposal): Promise<Map<string, Spike[] | null>> {
  const { db } = deps;
  const spikes = new Map<string, Spike[] | null>();
  const edits = stepsOf(steps, "plan");
  const lastDate = edits
    .flatMap(({ was, became }) => [was?.date ?? "", became?.date ?? ""])
    .sort()
    .at(-1);
  const everyone = await knownDaysOf(deps, athletes);
  const from = everyone.map(({ today }) => today).sort()[0];
  if (!from || !lastDate || addDays(lastDate, DAYS_AFTER) < from) return spikes;

  const range = { from, to: addDays(lastDate, DAYS_AFTER) };
  const plansOf = byAthlete(
    await plansBetween(
      db,
      athletes.map(({ id }) => id),
      range.from,
      range.to,
    ),
  );
  const recentOf = await recentWorkoutsOf(db, everyone);
  const seasonOf = await seasonsAhead(db, everyone, range);
  const editsOf = byAthlete(edits);
  const breathe = startBreathing();
  for (const history of await historiesOf(db, everyone, range)) {
    await breathe();
    const { id } = history.athlete;
    if (editsOf(id).length === 0) continue;
    const open = plansOf(id).filter(({ link }) => link === null);
    const drafts = editsOf(id).flatMap(({ became }) => (became ? draftOf(id, became) : []));
    const columnsOf = await figuringFor(db, drafts);
    const replaced = new Set(editsOf(id).map((edit) => edit.id));
    const proposed = [
      ...open.filter((plan) => !replaced.has(plan.id)),
      ...drafts.map((draft) => ({ ...columnsOf(draft), id: "" })),
    ];
    const recent = recentOf(history);
    const [before = [], after = []] = [open, proposed].map((plans) =>
      projectDays(history, expectedOf(plans, seasonOf(history), recent), recent, { ...range, from: history.today }),
    );
    // With no workout on record, the plans would only be set against themselves.
    const isAssessed = history.firstDate !== null && after.some(({ acwr }) => acwr !== null);
    spikes.set(id, isAssessed ? newSpikes(before, after) : null);
  }
  return spikes;
}

/** Days that are a spike after the change and were not before it. Those under a week apart count as one. */
function newSpikes(before: TrainingDay[], after: TrainingDay[]): Spike[] {
  const spikes: Spike[] = [];
  for (const [at, { date, acwr, acwrBand }] of after.entries()) {
    if (acwr === null || acwrBand !== "spike" || before[at]?.acwrBand === "spike") continue;
    const last = spikes.at(-1);
    if (last && addDays(last.to, 7) > date) Object.assign(last, { to: date, acwr: Math.max(last.acwr, acwr) });
    else spikes.push({ from: date, to: date, acwr });
  }
  return spikes;
}
